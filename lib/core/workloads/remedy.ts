/** What would put a finding right. Only a plan turns it into commands, and only where they are safe. */
export type Remedy =
  /** `href` leads to the job that drained it. */
  | { kind: 'resume'; href?: string }
  | { kind: 'heal-listeners' }
  | { kind: 'restart-listeners'; force: boolean }
  /** At the commit that the module runs, so that nothing new is shipped. */
  | { kind: 'redeploy'; module: string; force: boolean }
  /** The runner modules follow their controller's commit. */
  | { kind: 'match-charts'; modules: string[]; force: boolean }
  | { kind: 'remove'; module: string }
  /** Helm's rollback, to the revision before where none is given; or with `uninstall`, the release's removal. */
  | { kind: 'free-release'; context: string; namespace: string; release: string; revision?: number; uninstall?: true }
  | { kind: 'unlock-state'; module: string; lock: string };

/** One step of a plan. */
export interface PlanStep {
  purpose: string;
  /** It changes a cluster, so it is only ever copied. Null where a person must look or wait. */
  line: string | null;
  /** Where to look. */
  href?: string;
  /** It begins another way to the same end, in place of the way before it. */
  instead?: true;
}
