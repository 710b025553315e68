import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import type { Seconds } from '@/lib/core/time/time';

/** The fleet at any moment, and word of when it changes. */
export interface FleetStore {
  now(): Seconds;
  /** Now, or as it stood at `at`. A time that hasn't come yet is now. */
  moment(at?: Seconds | null): FleetMoment;
  /** Every cluster has been tried. */
  readonly ready: boolean;
  /** Grows with each change. */
  readonly version: number;
  /** Something that a page shows has changed. */
  changed(): void;
  /** The listener is called soon after a change, once per burst. Returns the function that stops it. */
  onChange(listener: () => void): () => void;
}

/** What most features need, and all that many do. */
export interface FleetNeeds {
  store: FleetStore;
  repository: Repository;
}
