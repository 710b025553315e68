import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isKnownCommit, isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { Pasted } from '@/lib/core/git/pasted';
import type { Repository } from '@/lib/core/git/repository';
import { commitPath } from '@/lib/core/pages/links';
import type { Seconds } from '@/lib/core/time/time';
import { EXACT, INSIDE, LEAST_LETTERS, type Match, MOST_PER_KIND, PREFIX, rankerFor } from './match';
import { namesAt } from './names';

/** The deployed commits that go with a hash of any length, each once, and when it was last deployed. Newest first. */
function deployedAs(moment: FleetMoment, hash: string): [string, Seconds][] {
  const all = moment.known.flatMap((known): [string, Seconds][] => [
    ...[...namesAt(moment, known).commit].filter(
      ([commit]) => (commit.startsWith(hash) || hash.startsWith(commit)) && isKnownCommit(commit),
    ),
    ...moment.ci
      .jobsOf(known)
      .filter(({ kind, commit, startedAt }) => kind === 'deploy' && startedAt !== null && commit.startsWith(hash))
      .map(({ commit, createdAt }): [string, Seconds] => [shortCommit(commit), createdAt]),
  ]);
  const kept: [string, Seconds][] = [];
  for (const one of all.sort((a, b) => b[1] - a[1])) {
    if (kept.length < MOST_PER_KIND && !kept.some(([commit]) => isSameCommit(commit, one[0]))) kept.push(one);
  }
  return kept;
}

export interface CommitNeeds {
  repository: Repository;
  /** The sentence that a commit's own page leads with. */
  headlineOf: (moment: FleetMoment, commit: string) => string;
}

/** With fewer digits, a hash is still being typed. */
const WHOLE_HASH = 7;

const detailOf = (...parts: (string | false | undefined)[]): string | null => parts.filter(Boolean).join(' · ') || null;

function byHash({ repository, headlineOf }: CommitNeeds, moment: FleetMoment, hash: string): Match[] {
  const deployed = deployedAs(moment, hash);
  const isWhole = hash.length >= WHOLE_HASH;
  const isToCome = isWhole && moment.past && (repository.describe(hash)?.committedAt ?? 0) > moment.asOf;
  // A commit that was never deployed itself may still be part of what runs.
  const commits = deployed.length || !isWhole || isToCome ? deployed : [[hash, null] as const];
  return commits.map(([name, lastDeployAt]) => {
    const detail = detailOf(isWhole && headlineOf(moment, name), repository.describe(name)?.subject);
    const rank = lastDeployAt === null ? INSIDE : PREFIX;
    return { kind: 'commit', name, path: commitPath(name), detail, lastDeployAt, rank };
  });
}

function byPullRequest(
  { repository: { facts }, headlineOf }: CommitNeeds,
  moment: FleetMoment,
  { number, certain }: NonNullable<Pasted['pullRequest']>,
): Match[] {
  const commits = facts?.graph.ofPullRequest(number) ?? [];
  const merged = commits.findLast(({ time }) => !moment.past || time <= moment.asOf);
  if (facts && !merged && (!certain || commits.length > 0)) return [];
  const name = `#${number}`;
  const detail = merged ? detailOf(headlineOf(moment, name), merged.subject) : 'where this pull request has got to';
  const rank = merged || certain ? EXACT : INSIDE;
  return [{ kind: 'commit', name, path: commitPath(String(number)), detail, lastDeployAt: null, rank }];
}

/** By subject or author, newest first. A subject that a merge queue or a branch repeats is shown once, as on main. */
function byWords({ facts }: Repository, { past, asOf }: FleetMoment, text: string): Match[] {
  const rankOf = rankerFor(text);
  const commits = [...(facts?.graph.all() ?? [])].filter(
    ({ subject, author, time }) => (!past || time <= asOf) && rankOf(`${subject} ${author}`) !== null,
  );
  const onMain = new Set(commits.flatMap(({ onMain, subject }) => (onMain ? subject : [])));
  return commits
    .filter((commit) => commit.onMain || !onMain.has(commit.subject))
    .sort((a, b) => b.time - a.time)
    .slice(0, MOST_PER_KIND)
    .map(({ sha, subject, author }) => {
      const [name, detail] = [shortCommit(sha), `${subject} · ${author}`];
      return { kind: 'commit', name, path: commitPath(sha), detail, lastDeployAt: null, rank: INSIDE };
    });
}

export function matchingCommits(needs: CommitNeeds, moment: FleetMoment, { text, hash, pullRequest }: Pasted): Match[] {
  return [
    ...(pullRequest ? byPullRequest(needs, moment, pullRequest) : []),
    ...(hash ? byHash(needs, moment, hash) : []),
    ...(text.length >= LEAST_LETTERS && !pullRequest ? byWords(needs.repository, moment, text) : []),
  ];
}
