import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { CiStatus } from '@/lib/core/ci/job-source';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { Seconds } from '@/lib/core/time/time';
import type { ProblemKind } from './alert';

/** A problem that we have noticed, kept so that it is announced once. */
export interface Incident {
  /** Its alert's id. */
  id: string;
  kind: ProblemKind;
  /** The time of the problem's newest record; for `unreadable`, when we first found the cluster so. */
  at: Seconds;
  /** Set where a finding is one module's alone. */
  module?: string;
  /** The webhooks that heard of it, and so hear of its end. 0.2.0 didn't keep them. */
  toldTo?: string[];
  /** The run as last seen: late records can change its id and its step. */
  run: { id: string; step: string; user: string } | null;
  /** `waiting` has yet to last long enough for an alert. */
  state: 'waiting' | 'open' | 'over';
}

/** All that alerts remember of one cluster. It is kept in the archive as JSON. */
export interface AlertMemory {
  /** What ended before this is history. */
  since: Seconds;
  /** The cluster's history has been taken in, so whatever turns up open from now on is news, whatever its date. */
  acquainted: boolean;
  /** When GitHub was turned on. What its jobs did before is history, however late we read it. */
  jobsSince?: Seconds;
  incidents: Incident[];
  /** Kept while a webhook lists `completed`: since when, and the runs that were announced. */
  completions?: { since: Seconds; told: { id: string; kind: string; at: Seconds }[] };
  /** The webhooks' names at the last review. A name that has changed since is a renaming. */
  webhooks?: string[];
  /** `Revisions.retractions` at its last review. */
  retractions?: number;
}

/** One cluster at the present moment. */
export interface ClusterNow {
  cluster: ClusterState;
  history: DeployHistory;
  ci?: CiStatus['state'];
  now: Seconds;
}
