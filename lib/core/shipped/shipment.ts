import { goodBefore } from '@/lib/core/audit-log/progress';
import type { Attempt, AttemptStatus, Run } from '@/lib/core/audit-log/run';
import { isRollback } from '@/lib/core/fleet/cells';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isKnownCommit, isSameCommit } from '@/lib/core/git/commit';
import { type KeyChange, withoutSecret } from '@/lib/core/git/config-keys';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { imageChange } from '@/lib/core/versions/image-lock';

/**
 * `redeployed`: the same commit, or one with the same inputs. `first`: no earlier good version is on record.
 * `unknown`: another commit, and we can't tell whether the module changed.
 */
export type StepChange = 'changed' | 'redeployed' | 'first' | 'unknown';

/** How one step's version stands to the last good one before it. */
export interface ShippedStep {
  module: string;
  status: AttemptStatus;
  change: StepChange;
  from: string | null;
  to: string;
  /** Those that change the module's inputs, newest first. */
  commits: CommitInfo[];
  /** Those that the last good version had and this one lacks. */
  undone: CommitInfo[];
  keys: KeyChange[];
  /** The runner image is resolved anew for each commit, so it can change where no input does. */
  image: { before: string; after: string } | null;
  /** It goes back to an earlier commit, which is a deed even where the module is the same at both. */
  rollback: boolean;
  /** Why it couldn't be compared. */
  why: string | null;
}

const NEEDS_REPOSITORY = 'Start with `--repo DIR` to see what changed.';
const NOT_YET = 'The repository is still being read.';

export function stepBetween(
  cluster: string,
  before: Attempt | null,
  attempt: Attempt,
  moment: FleetMoment,
  repository: Repository,
): ShippedStep {
  const { facts } = repository;
  const { module, status, commit: to } = attempt;
  const from = before?.commit ?? null;
  const image = before && imageChange([before, attempt], moment.runnerImages(cluster), facts);
  const history = moment.history(cluster);
  const isOther = from !== null && isKnownCommit(to) && !isSameCommit(from, to);
  const rollback = isOther && history !== null && isRollback(attempt, history, repository);
  const plainly = (change: StepChange, why: string | null = null): ShippedStep => {
    return { module, status, change, from, to, commits: [], undone: [], keys: [], image, rollback, why };
  };
  if (from === null) return plainly('first', 'No earlier good version is on record.');
  if (isSameCommit(from, to)) return plainly('redeployed');
  if (!isKnownCommit(from) || !isKnownCommit(to)) {
    return plainly('unknown', 'One of the two versions was deployed from outside a git clone.');
  }
  if (!facts) return plainly('unknown', repository.status.state === 'opening' ? NOT_YET : NEEDS_REPOSITORY);

  const [range, drift] = [facts.range(from, to), facts.drift(cluster, module, from, to)];
  const commits = facts.commitsBetween(cluster, module, from, to);
  if (range.state !== 'known' || commits.state !== 'known' || !drift || drift.drift === 'unknown') {
    return plainly('unknown', drift?.why ?? NOT_YET);
  }
  if (drift.drift === 'same' || drift.drift === 'equivalent') return plainly('redeployed');
  return {
    ...plainly('changed'),
    commits: commits.value.lacking.map((commit) => facts.info(commit)),
    undone: commits.value.extra.map((commit) => facts.info(commit)),
    keys: facts.inputs.keys(range.value.difference, module, facts.namesOf(cluster)).map(withoutSecret),
  };
}

export function shippedStep(
  cluster: string,
  attempt: Attempt,
  moment: FleetMoment,
  repository: Repository,
): ShippedStep {
  const history = moment.history(cluster);
  return stepBetween(cluster, history && goodBefore(history, attempt), attempt, moment, repository);
}

/** Each step of a run, in order. A step that didn't complete may be partly applied, so it counts. */
export function shippedBy(run: Run, moment: FleetMoment, repository: Repository): ShippedStep[] {
  return run.attempts.map((attempt) => shippedStep(run.cluster, attempt, moment, repository));
}

export const isChange = ({ change, image }: ShippedStep): boolean => change === 'changed' || image !== null;

export const isUncompared = ({ change }: ShippedStep): boolean => change === 'first' || change === 'unknown';

export function isUnchanged(step: ShippedStep): boolean {
  return step.status === 'completed' && !isChange(step) && !isUncompared(step);
}

/** It was merely deployed again. */
export const recedes = (step: ShippedStep): boolean => isUnchanged(step) && !step.rollback;
