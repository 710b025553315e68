import { groupBy } from '@/lib/core/collections/sorted';
import { fieldOf, type StoryField, type StoryTable } from '@/lib/core/display/story-table';
import { type LinkSpan, type RichText, spansListed, withCommands } from '@/lib/core/document/rich-text';
import { isDated } from '@/lib/core/fleet/cluster';
import type { Fleet } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import { MAIN } from '@/lib/core/git/git-ref';
import { clusterPath, commitPath, runPath, withQuery } from '@/lib/core/pages/links';
import { counted, listed } from '@/lib/core/text/words';
import { formatDuration } from '@/lib/core/time/time';
import { isHighRisk, isUntried } from './headline';
import type { Obstacle } from './obstacles';
import type { Plan, PlannedCluster, PlannedCommit } from './plan';
import type { ModuleShipment } from './shipment';

const MOST_NAMED = 4;
/** Of one cluster's modules, and of its commits. The comparison has them all. */
const MOST_LINKED = 20;

const OBSTACLES: Record<Obstacle['kind'], Pick<StoryField, 'mark'> & { word: string }> = {
  failure: { word: 'Open failure', mark: 'failed' },
  hotfix: { word: 'Hotfix', mark: 'differs' },
  rollback: { word: 'Rollback', mark: 'differs' },
  finding: { word: 'Finding', mark: 'differs' },
  'job-failed': { word: 'Job stopped', mark: 'stale' },
  stale: { word: 'Stale deploy', mark: 'stale' },
  unreadable: { word: "Can't be read", mark: 'unknown' },
  approval: { word: 'Awaits approval', mark: 'running' },
  'under-way': { word: 'Under way', mark: 'running' },
};

const clusterLink = (id: string): LinkSpan => ({ href: clusterPath(id), label: id });

function markOf({ kind, broken }: Obstacle): StoryField['mark'] {
  return broken ? 'failed' : OBSTACLES[kind].mark;
}

export function obstacleRow(obstacle: Obstacle): StoryField[] {
  const { kind, label, cluster, message, at, href } = obstacle;
  return [
    { mark: markOf(obstacle), ...fieldOf([{ href, label: label ?? OBSTACLES[kind].word }]) },
    fieldOf([clusterLink(cluster)]),
    fieldOf(withCommands(message)),
    fieldOf(at !== null && [{ time: at }]),
  ];
}

function stagingField({ reverted, modules, staging }: PlannedCommit): StoryField {
  const { state, soak, unstaged } = staging;
  if (reverted) return { mark: 'abandoned', ...fieldOf('reverted on main') };
  if (state === 'no-staging') return { mark: 'differs', ...fieldOf('never', `no staging for ${listed(unstaged, 2)}`) };
  const alone = unstaged.length > 0 && `no staging for ${listed(unstaged, 2)}`;
  if (soak) {
    const label = `${soak.orEarlier ? 'at least ' : ''}${formatDuration(soak.seconds)}`;
    const since: RichText = ['since ', { time: soak.since }];
    return { mark: alone ? 'differs' : 'ok', ...fieldOf([{ href: runPath(soak.runId), label }], alone, since) };
  }
  const some = staging.modules.length + unstaged.length < modules.length && `in ${listed(staging.modules, 2)}`;
  if (state === 'unknown') return { mark: 'unknown', ...fieldOf("can't tell", some, alone) };
  return { mark: 'differs', ...fieldOf(state === 'earlier' ? 'ran there, and no longer does' : 'never', some, alone) };
}

export function commitRow(commit: PlannedCommit): StoryField[] {
  const { info, modules } = commit;
  return [
    fieldOf([{ commit: info.sha, info }, ` ${info.subject}`], [`${info.author}, `, { time: info.committedAt }]),
    isHighRisk(commit) ? { mark: 'stale', ...fieldOf(info.risk) } : fieldOf(info.risk),
    stagingField(commit),
    fieldOf(
      spansListed(modules, MOST_NAMED),
      `on ${commit.clusters.length > 2 ? counted(commit.clusters.length, 'cluster') : listed(commit.clusters)}`,
    ),
  ];
}

export function commitRank(commit: PlannedCommit): number {
  return isUntried(commit) || isHighRisk(commit) ? 0 : 1;
}

function modulesField({ state, modules }: PlannedCluster): StoryField {
  const having = (wanted: ModuleShipment['change']): ModuleShipment[] =>
    modules.filter(({ change }) => change === wanted);
  const names = (some: ModuleShipment[]): string =>
    listed(
      some.map(({ module }) => module),
      MOST_NAMED,
    );
  const [changed, fresh, dropped, unclear] = [having('changed'), having('new'), having('dropped'), having('unknown')];
  if (state.cells.every((cell) => cell.state === 'unknown')) {
    return {
      mark: 'unknown',
      ...fieldOf(
        `can't tell: ${state.observedAt === null ? 'it has never been read' : 'it has no record that we can trust'}`,
      ),
    };
  }
  const links = changed.map(({ module }) => ({
    href: withQuery('/compare', { from: state.id, to: MAIN, module }),
    label: module,
  }));
  const doubts = [...groupBy(unclear, ({ why }) => why)].map(
    ([why, some]) => `can't tell for ${names(some)}. ${why?.replaceAll('`', '') ?? ''}`,
  );
  const field = fieldOf(
    spansListed(links, MOST_LINKED),
    fresh.length > 0 && `first deploy on record of ${names(fresh)}`,
    changed.length + fresh.length === 0 &&
      (unclear.length ? 'nothing that we can see' : 'nothing: its last good versions are as main has them'),
    ...doubts,
    dropped.length > 0 && `main no longer lists ${names(dropped)}, which a deploy leaves running`,
  );
  return { ...field, mark: changed.length + fresh.length ? undefined : unclear.length ? 'unknown' : 'ok' };
}

export function clusterRow(cluster: PlannedCluster, plan: Plan, moment: Pick<Fleet, 'asOf' | 'past'>): StoryField[] {
  const { state } = cluster;
  const own = new Set(cluster.modules.flatMap(({ commits }) => commits));
  const commits = plan.commits.filter(({ info }) => own.has(info));
  const links = commits.map(({ info: { sha, pullRequest } }) => ({
    href: commitPath(sha),
    label: pullRequest ? `#${pullRequest}` : shortCommit(sha),
  }));
  const obstacles = plan.obstacles.filter((obstacle) => obstacle.cluster === state.id);
  const words = [...new Set(obstacles.map(({ kind, label }) => midSentence(label ?? OBSTACLES[kind].word)))];
  const seenAt = isDated(state, moment) ? state.observedAt : null;
  const compare = withQuery('/compare', { from: state.id, to: MAIN });
  return [
    fieldOf(
      [{ muted: `${plan.clusters.indexOf(cluster) + 1}. ` }, clusterLink(state.id)],
      state.fromCi === 'all' && "from CI; deploys by hand can't be seen",
      seenAt !== null && ['as of ', { time: seenAt }],
    ),
    modulesField(cluster),
    fieldOf(
      commits.length > 0 && [{ href: compare, label: counted(commits.length, 'commit') }],
      spansListed(links, MOST_LINKED),
    ),
    { ...fieldOf(words.join(', ')), mark: obstacles[0] && markOf(obstacles[0]) },
  ];
}

export const TABLES = {
  obstacles: { title: 'In the way', columns: ['What', 'Cluster', 'Detail', 'Since'] },
  commits: { title: 'Commits that would ship', columns: ['Commit', 'Risk', 'On staging', 'Changes'] },
  clusters: {
    title: 'Clusters, in the order of the rollout',
    columns: ['Cluster', 'Modules that would change', 'Commits', 'In the way'],
  },
} satisfies Record<string, Omit<StoryTable, 'rows'>>;

/** An acronym keeps its capitals. */
function midSentence(label: string): string {
  return label.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
}
