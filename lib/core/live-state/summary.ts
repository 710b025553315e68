import type { Health } from '@/lib/core/workloads/module-health';
import type { LiveFindingKind } from './live-finding';

/** What a cluster's workloads came to, for as long as none of it changed. It is archived as JSON. */
export interface LiveSummary {
  /** A module that isn't here is unknown. */
  health: [module: string, health: Health][];
  versions: RunningVersion[];
  /** The kinds of finding that could be looked for. */
  checked: LiveFindingKind[];
  /** The lists that were read whole. Release 0.2.0 didn't keep them. */
  read?: string[];
  /** The subjects of the open findings that were neither seen again nor seen to have ended. */
  notSeen?: string[];
  /** What couldn't be read and why, as a sentence. */
  notChecked: string | null;
}

/** What a cluster says that one module runs. Components are named in the catalogue. */
export interface RunningVersion {
  module: string;
  component: string;
  /** Spelled as it is declared: `1.35`, a chart's version alone, an image's tag alone. */
  version: string;
}
