import type { Seconds } from '@/lib/core/time/time';
import type { DeployEvent } from './event';

/** Of records that the first release stored. */
export const UNKNOWN_SOURCE = 'unknown';

export interface Provenance {
  /** `context:NAME`, `file:PATH` or `import:ID`. */
  source: string;
  /** By the machine's clock, whatever `--now` says. Null with an unknown source. */
  readAt: Seconds | null;
}

/** The records that one read brought. */
export interface Batch extends Provenance {
  events: DeployEvent[];
}

/** Records and CI jobs of one cluster that someone has taken back. */
export interface Retraction {
  id: number;
  cluster: string;
  madeAt: Seconds;
  /** How they were chosen, such as `source context:prod`. */
  what: string;
  records: number;
  jobs: number;
  /** The import, where that is what it takes back. Another source may then bring the same records. */
  undoes: number | null;
  restoredAt: Seconds | null;
}
