import type { Attempt, Run } from '@/lib/core/audit-log/run';
import type { ClusterSpec, Freshness } from '@/lib/core/catalogue/cluster';
import type { WaitingJob } from '@/lib/core/ci/waiting';
import type { CommitInfo, Drift } from '@/lib/core/git/repo-facts';
import type { Seconds } from '@/lib/core/time/time';
import type { Health } from '@/lib/core/workloads/module-health';
import type { PlanStep, Remedy } from '@/lib/core/workloads/remedy';
import type { Acknowledgement } from './acknowledgement';
import type { FindingKind } from './finding-kinds';

export const CELL_STATES = ['ok', 'failed', 'running', 'stale', 'never', 'removed', 'unknown'] as const;
export type CellState = (typeof CELL_STATES)[number];
export type CellFlag = 'rollback' | 'off-main' | 'unknown-commit';

/** How a last good version stands to main's tip, for its own cluster. */
export interface MainDrift {
  /** `different` until git has answered. */
  drift: Exclude<Drift, 'baseline'>;
  /** Commits that change the module's inputs: main's that the cell lacks, and the other way round. */
  commits: number;
  ahead: number;
  why: string | null;
  /** Deployed from the merge queue, at a commit that main lacks. */
  unmerged: boolean;
}

export interface Cell {
  cluster: string;
  module: string;
  state: CellState;
  /** The last good version. */
  good: Attempt | null;
  latest: Attempt | null;
  flags: CellFlag[];
  /** The latest attempt is running, and for far longer than usual. */
  overdue: boolean;
  /** Of what runs, as the cluster's workloads show it. */
  health: Health;
  drift: Drift | null;
  /** The cluster that `drift` is measured against. */
  baseline: string | null;
  /** Commits that change the module's inputs; zero without a repository. */
  behind: number;
  ahead: number;
  /** Why the state or the drift is `unknown`. */
  why: string | null;
  /** Null without a repository, with no good version, or when the module was removed. */
  main: MainDrift | null;
  /** In prod, and no cluster before prod has a version of the module: main is all that it can be held against. */
  unstaged: boolean;
  /** Git has yet to say how it compares, so it neither matches nor differs. */
  pending?: boolean;
}

/** One failed run, named after the innermost step that failed. */
export interface Failure {
  run: Run;
  step: string;
  commit: string;
  at: Seconds;
  notReached: string[];
  acknowledged?: Acknowledgement;
}

export interface InFlight {
  run: Run;
  step: string;
  state: 'running' | 'stale';
  acknowledged?: Acknowledgement;
}

/** Who tells of a finding, where that isn't the audit log. */
export type Witness = 'git' | 'ci' | 'live-state';

/** The modules of which a witness can't tell just now. */
export type NotSeen = readonly string[] | 'all';

/** One module's share of a finding, which has its own beginning, end and alert. */
export interface FindingPart extends Pick<Finding, 'message' | 'at' | 'lastSeenAt'> {
  module: string | null;
}

export interface Finding {
  kind: FindingKind;
  /** Where it was read. */
  cluster: string;
  message: string;
  /** Someone must act on it, so it reaches the top of the matrix. */
  urgent: boolean;
  /** The modules concerned, if it is about some. */
  modules: string[];
  /** When it began, or the newest record behind it. */
  at: Seconds | null;
  runId: string | null;
  remedies?: Remedy[];
  /** The plan of its remedies, and that plan's commands alone. */
  steps?: PlanStep[];
  recipes?: string[];
  /** Without these, its modules share one cause, and it is one problem. */
  parts?: FindingPart[];
  /** Set while it can't be checked. It stands until it is seen to end. */
  lastSeenAt?: Seconds;
  witness?: Witness;
  acknowledged?: Acknowledgement;
}

/** One column of the matrix. */
export interface ClusterState extends Freshness {
  id: string;
  environment: string;
  spec: ClusterSpec;
  /** `base`, the configured modules in deploy order, then any others that have records. */
  cells: Cell[];
  /** Open ones. */
  failures: Failure[];
  inFlight: InFlight[];
  waiting: WaitingJob[];
  findings: Finding[];
  /** By kind of finding; one that isn't listed isn't seen at all. Ask `presenceOf`. */
  notSeen: Partial<Record<FindingKind, NotSeen>>;
}

export interface Fleet {
  asOf: Seconds;
  /** It shows a moment in the past. */
  past: boolean;
  /** Main's tip at that moment, as far as the clone knows. */
  main: CommitInfo | null;
  /** In column order. */
  clusters: ClusterState[];
}
