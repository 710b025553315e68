import type { Route } from '@/lib/core/api/route';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import type { Seconds } from '@/lib/core/time/time';

/** What a feature adds to the dashboard, beside its pages. */
export interface Feature {
  routes?: Route[];
  close?(): unknown;
}

/** What text that leaves the dashboard says of where it came from. */
export interface Site {
  /** What links begin with; no trailing slash. */
  baseUrl(): string;
  /** Its fleet is simulated, and must be labelled so. */
  demo: boolean;
}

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

/** Troubles of the dashboard itself, which every page shows. */
export class Warnings {
  private readonly messages = new Map<string, string>();

  constructor(private readonly onChange: () => void) {}

  get all(): string[] {
    return [...this.messages.values()];
  }

  get(key: string): string | undefined {
    return this.messages.get(key);
  }

  /** Null clears it. */
  set(key: string, message: string | null): void {
    if (message === (this.messages.get(key) ?? null)) return;
    if (message === null) this.messages.delete(key);
    else this.messages.set(key, message);
    this.onChange();
  }
}
