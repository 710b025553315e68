import { isInFlight } from '@/lib/core/audit-log/run';
import { shortCommit } from '@/lib/core/git/commit';
import { capitalized, listed, numberWord, spelled } from '@/lib/core/text/words';
import type { Rollout, RolloutState, RolloutStop } from './rollout';

const TROUBLES: [RolloutState, string][] = [
  ['failed', 'failed on'],
  ['stale', 'has gone silent on'],
  ['running', 'is being deployed to'],
  ['partial', 'is only partly on'],
  ['not-yet', 'has yet to reach'],
];

/** The newest release that some cluster is still at or stuck on; else the newest. A lone module is no release. */
function mostPressing(rollouts: readonly Rollout[]): Rollout | undefined {
  const releases = rollouts.filter(({ isRelease }) => isRelease);
  const movedOn = new Set<string>();
  for (const release of releases) {
    const tried = release.stops.filter(({ runId }) => runId !== null);
    const isOpen = ({ cluster, state }: RolloutStop): boolean =>
      (state === 'failed' || isInFlight(state)) && !movedOn.has(cluster);
    if (tried.some(isOpen)) return release;
    for (const { cluster } of tried) movedOn.add(cluster);
  }
  return releases[0] ?? rollouts[0];
}

/** `featured` is the commit that it tells of. */
export function rolloutHeadline(rollouts: readonly Rollout[]): { headline: string; detail: string; featured?: string } {
  const newest = mostPressing(rollouts);
  if (!newest) return { headline: 'No deploy of a known commit is on record.', detail: '' };
  const where = (...states: RolloutState[]): string[] =>
    newest.stops.filter(({ state }) => states.includes(state)).map(({ cluster }) => cluster);
  const [done, covered, unseen] = [where('done').length, where('covered').length, where('unknown').length];
  const [name, seen] = [shortCommit(newest.commit), newest.stops.length - unseen];
  const troubles = TROUBLES.filter(([state]) => where(state).length > 0).map(
    ([state, words]) => `It ${words} ${listed(where(state), 2)}.`,
  );
  const detail = [
    ...troubles,
    covered > 0 &&
      `${capitalized(spelled(covered, 'cluster has', 'clusters have'))} its changes through other commits.`,
    unseen > 0 && `We can't tell for ${spelled(unseen, 'cluster')}.`,
  ];
  const reached = done + covered;
  const headline =
    seen === 0
      ? `We can't see how far ${name} has come.`
      : reached === seen
        ? `${name} has reached ${unseen > seen ? `the ${spelled(seen, 'cluster')}` : 'every cluster'}${unseen > 0 ? ' that we can see' : ''}.`
        : `${name} is fully deployed on ${reached > 0 ? numberWord(reached) : 'none'} of ${spelled(seen, 'cluster')}${unseen > 0 ? ' that we can see' : ''}.`;
  return { headline, detail: detail.filter(Boolean).join(' '), featured: newest.commit };
}
