import { namesIn } from '@/lib/core/audit-log/names';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isKnownCommit, isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { Repository } from '@/lib/core/git/repository';
import { commitPath } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { EXACT, INSIDE, LEAST_LETTERS, type Match, MOST_PER_KIND, PREFIX, rankerFor } from './match';
import type { Terms } from './terms';

/** The deployed commits that go with a hash of any length, each once, and when it was last deployed. Newest first. */
function deployedAs(moment: FleetMoment, hash: string): [string, Seconds][] {
  const all = moment.known.flatMap((known): [string, Seconds][] => [
    ...[...namesIn(known.log.history.events).commit].filter(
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

function byHash(moment: FleetMoment, repository: Repository, hash: string): Match[] {
  const deployed = deployedAs(moment, hash);
  // A commit that was never deployed itself may still be part of what runs.
  const commits = deployed.length || hash.length < 7 ? deployed : [[hash, null] as const];
  return commits.map(([name, lastDeployAt]) => {
    const { length } = moment
      .fleet()
      .clusters.filter(({ cells }) =>
        cells.some(({ state, good }) => state !== 'removed' && good && isSameCommit(good.commit, name)),
      );
    const nowhere = lastDeployAt === null ? 'no deploy of it is on record' : 'last good nowhere now';
    const detail = [
      length ? `last good on ${counted(length, 'cluster')}` : nowhere,
      repository.describe(name)?.subject,
    ];
    const rank = lastDeployAt === null ? INSIDE : PREFIX;
    return {
      kind: 'commit',
      name,
      path: commitPath(name),
      detail: detail.filter(Boolean).join(' · '),
      lastDeployAt,
      rank,
    };
  });
}

function byPullRequest({ facts }: Repository, { number, certain }: NonNullable<Terms['pullRequest']>): Match[] {
  const merged = facts?.graph.ofPullRequest(number).at(-1);
  if (facts && !merged && !certain) return [];
  const detail = merged?.subject ?? 'where this pull request has got to';
  const rank = merged || certain ? EXACT : INSIDE;
  return [{ kind: 'commit', name: `#${number}`, path: commitPath(String(number)), detail, lastDeployAt: null, rank }];
}

/** By subject or author, newest first. A subject that a merge queue or a branch repeats is shown once, as on main. */
function byWords({ facts }: Repository, text: string): Match[] {
  const rankOf = rankerFor(text);
  const commits = [...(facts?.graph.all() ?? [])].filter(
    ({ subject, author }) => rankOf(`${subject} ${author}`) !== null,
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

export function matchingCommits(moment: FleetMoment, repository: Repository, terms: Terms): Match[] {
  const { text, hash, pullRequest } = terms;
  return [
    ...(pullRequest ? byPullRequest(repository, pullRequest) : []),
    ...(hash ? byHash(moment, repository, hash) : []),
    ...(text.length >= LEAST_LETTERS && !pullRequest ? byWords(repository, text) : []),
  ];
}
