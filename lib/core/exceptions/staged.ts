import { BASE } from '@/lib/core/audit-log/event';
import { gapsWithin } from '@/lib/core/audit-log/gaps';
import { type Attempt, timeOf } from '@/lib/core/audit-log/run';
import { groupBy } from '@/lib/core/collections/lists';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { type Answer, known, unknown } from '@/lib/core/git/answer';
import { resolvedKeys } from '@/lib/core/git/config-keys';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { Repository } from '@/lib/core/git/repository';
import { shippedStep } from '@/lib/core/shipped/shipment';
import { DAY, type Seconds } from '@/lib/core/time/time';
import { StagingHistory } from './staging-history';

/** Staging's commits with the same inputs lie around the prod commit in history, so only the nearest are compared. */
const NEAREST = 40;

export const STILL_READING = 'the repository is still being read';

interface StagedVersion {
  cluster: string;
  attempt: Attempt;
}

export type Staged = 'staged' | 'skipped' | { unchecked: string };

/** The same files, and each key as staging had it: promoting a value from staging to `defaults` skips nothing. */
function hasSameInputs(facts: GitFacts, staged: StagedVersion, cluster: string, attempt: Attempt): Answer<boolean> {
  const { module, commit } = attempt;
  const [from, to] = [facts.commit(staged.attempt.commit), facts.commit(commit)];
  if (from.state !== 'known') return from;
  if (to.state !== 'known') return to;
  const difference = facts.difference(from.value.sha, to.value.sha);
  if (difference.state !== 'known') return difference;
  if (facts.inputs.files(difference.value, module).length) return known(false);
  const { config } = difference.value;
  const problem = facts.inputs.problem(difference.value);
  if (problem !== null) return unknown(problem);
  if (!config || 'problem' in config) return known(true);
  const onStaging = resolvedKeys(config.before, facts.namesOf(staged.cluster));
  const keys = facts.inputs.keys(difference.value, module, facts.namesOf(cluster));
  return known(keys.every(({ key, after }) => (onStaging.get(key) ?? null) === after));
}

function nearestTo(time: Seconds, versions: StagedVersion[]): StagedVersion[] {
  const apart = ({ attempt }: StagedVersion): number => Math.abs(timeOf(attempt) - time);
  const sorted = versions.toSorted((a, b) => apart(a) - apart(b));
  const distinct = groupBy(sorted, ({ cluster, attempt }) => `${cluster} ${attempt.commit}`);
  return [...distinct.values()].slice(0, NEAREST).map(([first]) => first);
}

/** Why a version that we didn't find on staging may have run there all the same. */
function doubtAbout(staging: string[], attempt: Attempt, since: Seconds, moment: FleetMoment): string | null {
  const { module, startedAt } = attempt;
  const gaps = staging.flatMap((id) => StagingHistory.at(moment).gapsOn(id));
  if (gapsWithin(gaps, { module, from: since, to: startedAt }).length)
    return "staging's history has a gap at that time";
  const hasBegun = (id: string): boolean => (moment.history(id)?.index.runs[0]?.startedAt ?? Infinity) <= startedAt;
  return staging.some(hasBegun) ? null : "staging's history begins later";
}

/** Whether an attempt on `cluster` left its module as it was, or brought inputs that had completed on staging. */
export function stagedBefore(cluster: string, attempt: Attempt, moment: FleetMoment, repository: Repository): Staged {
  const { module, commit, startedAt } = attempt;
  const record = StagingHistory.at(moment);
  if (record.firstCompleted(module, commit) <= startedAt) return 'staged';
  const attemptsOn = (id: string): readonly Attempt[] => record.attempts(id, module);
  const isEarlier = (other: Attempt): boolean => other.status === 'completed' && timeOf(other) <= startedAt;

  const { change, commits, undone } = shippedStep(cluster, attempt, moment, repository);
  if (change === 'redeployed') return 'staged';
  const running = record.clusters.filter(
    (id) => module === BASE || attemptsOn(id).length || moment.modules(id)?.includes(module),
  );
  if (!running.length) return { unchecked: 'it has no staging' };
  const read = running.filter((id) => moment.cluster(id)?.memory.observedAt !== null || attemptsOn(id).length);
  if (!read.length) return { unchecked: "staging can't be read" };
  const { facts } = repository;
  if (!facts) return { unchecked: 'staging ran other commits, and comparing them needs the repository' };
  const found = facts.commit(commit);
  if (found.state === 'pending') return { unchecked: STILL_READING };
  if (found.state === 'unknown') return { unchecked: "the repository doesn't hold the commit" };

  const versions = read.flatMap((id) =>
    attemptsOn(id).flatMap((one) => (isEarlier(one) ? { cluster: id, attempt: one } : [])),
  );
  const nearest = nearestTo(found.value.time, versions);
  const answers: Answer<boolean>[] = [];
  // Nearly always one of the first few matches, which spares git the rest.
  for (const some of [nearest.slice(0, 3), nearest.slice(3)]) {
    answers.push(...some.map((version) => hasSameInputs(facts, version, cluster, attempt)));
    if (answers.some((answer) => answer.state === 'known' && answer.value)) return 'staged';
    if (answers.some(({ state }) => state === 'pending')) return { unchecked: STILL_READING };
  }

  const ownGaps = gapsWithin(moment.gaps({ cluster }), { module, to: startedAt });
  if (change === 'unknown' || (change === 'first' && (ownGaps.length || !isNewOn(cluster, attempt, moment)))) {
    return { unchecked: "we can't tell what ran there before" };
  }
  // The inputs can't have run anywhere much before the commit that made them; a merge queue is a little earlier.
  const since =
    commits[0] && !undone.length ? commits[0].committedAt - DAY : change === 'first' ? found.value.time - DAY : 0;
  if (nearest.some((version, n) => answers[n]?.state === 'unknown' && timeOf(version.attempt) >= since)) {
    return { unchecked: "staging ran a commit that the repository doesn't hold" };
  }
  const doubt = doubtAbout(read, attempt, since, moment);
  return doubt ? { unchecked: doubt } : 'skipped';
}

/** A cluster's first records don't show that a module was new: it may be older than the log. */
function isNewOn(cluster: string, { startedAt }: Attempt, moment: FleetMoment): boolean {
  const deploys = moment.history(cluster)?.index.fullDeploys ?? [];
  return deploys.some((run) => run.status === 'completed' && timeOf(run) <= startedAt);
}
