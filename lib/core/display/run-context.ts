import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { Attempt, Run } from '@/lib/core/audit-log/run';
import type { Block, Section } from '@/lib/core/document/document';
import type { LinkSpan, RichText } from '@/lib/core/document/rich-text';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';

// A run's page gathers what several features know of the run. These are the shapes in which they tell it.

export interface RunContext {
  run: Run;
  /** The attempt that failed or is under way; a lone run's only one. */
  attempt: Attempt | null;
  history: DeployHistory;
  moment: FleetMoment;
  repository: Repository;
}

/** A writer gives null where it has nothing to tell of this run. */
export type SectionWriter = (context: RunContext) => Section | null;

/** Why a run failed, as its job's log or its cluster tells it. */
export interface Reason {
  /** Null where this witness names no cause. */
  sentence: RichText | null;
  evidence: Block[];
  link?: LinkSpan;
}

export interface RunDiagnosis {
  /** What was seen in the cluster soon after the failure. */
  reason: Reason | null;
  /** What is in the cluster now, or the button that looks. */
  now: Block | null;
  next: Section | null;
  commands: Block;
  /** Why the cluster isn't looked at. */
  obstacle: string | null;
  healthLink: LinkSpan | null;
}
