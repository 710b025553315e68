import { isDated } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import { clusterLink } from '@/lib/core/display/run-table';
import { type Block, type Field, field, type Mark, type Row, section } from '@/lib/core/document/document';
import { type RichText, spansListed, withCommands } from '@/lib/core/document/rich-text';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { editLine, type ShippedCommit } from '@/lib/core/git/edit-words';
import { IMPACT } from '@/lib/core/git/forge';
import { MAIN } from '@/lib/core/git/git-ref';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { commitPath, runPath, withQuery } from '@/lib/core/pages/links';
import type { ModuleChange } from '@/lib/core/plan/changes';
import type { Obstacle } from '@/lib/core/plan/obstacles';
import { type ClusterPlan, type Landing, type Plan, shipsOf, undoesOf } from '@/lib/core/plan/plan';
import { commitNames } from '@/lib/core/plan/steps';
import { counted, listed } from '@/lib/core/text/words';
import { formatDuration } from '@/lib/core/time/time';
import type { AnsweredPlan } from './answer';
import { isHighRisk, isUntried, type PlannedCommit } from './commits';

const MOST_NAMED = 4;
/** Of one cluster's modules, and of its commits. The comparison has them all. */
const MOST_LINKED = 20;

const OBSTACLES: Record<Obstacle['kind'], { word: string; mark: Mark }> = {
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

const markOf = ({ kind, broken }: Obstacle): Mark => (broken ? 'failed' : OBSTACLES[kind].mark);
const wordOf = ({ kind, label }: Obstacle): string => label ?? OBSTACLES[kind].word;

export function obstaclesSection({ obstacles }: Plan): Block {
  const rows = obstacles.map((obstacle) => ({
    rank: 0,
    fields: [
      { mark: markOf(obstacle), ...field([{ href: obstacle.href, label: wordOf(obstacle) }]) },
      field([clusterLink(obstacle.cluster)]),
      field(withCommands(obstacle.message)),
      field(obstacle.at !== null && [{ time: obstacle.at }]),
    ],
  }));
  return section('In the way', {
    kind: 'table',
    columns: ['What', 'Cluster', 'Detail', 'Since'],
    rows,
    wide: 2,
    most: 12,
  });
}

function stagingField({ reverted, modules, staging }: PlannedCommit): Field {
  const { state, soak, unstaged } = staging;
  if (reverted) return { mark: 'abandoned', ...field('reverted since') };
  const alone = unstaged.length > 0 && `no staging for ${listed(unstaged, 2)}`;
  if (state === 'no-staging') return { mark: 'differs', ...field('never', alone) };
  if (soak) {
    const label = `${soak.orEarlier ? 'at least ' : ''}${formatDuration(soak.seconds)}`;
    const since: RichText = ['since ', { time: soak.since }];
    return { mark: alone ? 'differs' : 'ok', ...field([{ href: runPath(soak.runId), label }], alone, since) };
  }
  const some = staging.modules.length + unstaged.length < modules.length && `in ${listed(staging.modules, 2)}`;
  if (state === 'unknown') return { mark: 'unknown', ...field("can't tell", some, alone) };
  return { mark: 'differs', ...field(state === 'earlier' ? 'ran there, and no longer does' : 'never', some, alone) };
}

function commitField(info: CommitInfo, { notes }: Plan): Field {
  const impact = notes.find(({ commit, heading }) => commit === info && heading === IMPACT);
  const by: RichText = [`${info.author}, `, { time: info.committedAt }];
  return field([{ commit: info.sha, info }, ` ${info.subject}`], by, impact && `Impact: ${impact.text}`);
}

function placesField(repository: Repository, shipped: Required<ShippedCommit>): Field {
  const { modules, clusters } = shipped;
  const where = clusters.length > 2 ? counted(clusters.length, 'cluster') : listed(clusters);
  return field(spansListed([...new Set(modules)], MOST_NAMED), `on ${where}`, editLine(repository, shipped));
}

export function shipsSection(repository: Repository, { commits, plan }: AnsweredPlan): Block {
  const rows = commits.map((commit) => ({
    rank: isUntried(commit) || isHighRisk(commit) ? 0 : 1,
    fields: [
      commitField(commit.info, plan),
      { ...field(commit.info.risk), ...(isHighRisk(commit) && { mark: 'stale' as const }) },
      stagingField(commit),
      placesField(repository, { ...commit, sha: commit.info.sha, undone: false }),
    ],
  }));
  return section('Commits that would ship', {
    kind: 'table',
    columns: ['Commit', 'Risk', 'On staging', 'Changes'],
    rows,
    most: 30,
  });
}

export function commitsSection(
  repository: Repository,
  title: string,
  plan: Plan,
  side: 'ships' | 'undoes',
  folded = false,
): Block {
  const places = plan.clusters.flatMap(({ state, modules }) =>
    modules.flatMap((change) => change[side].map((info) => ({ info, cluster: state.id, module: change.module }))),
  );
  const rows = [...groupBy(places, ({ info }) => info)]
    .sort(([a], [b]) => b.committedAt - a.committedAt)
    .map(([info, where]) => ({
      fields: [
        commitField(info, plan),
        placesField(repository, {
          sha: info.sha,
          modules: where.map(({ module }) => module),
          clusters: [...new Set(where.map(({ cluster }) => cluster))],
          undone: side === 'undoes',
        }),
      ],
    }));
  return section({ title, folded }, { kind: 'table', columns: ['Commit', 'Changes'], rows, most: 30 });
}

function modulesField({ state, modules }: ClusterPlan, { name, commit }: AnsweredPlan): Field {
  if (state.cells.every((cell) => cell.state === 'unknown')) {
    const why = state.observedAt === null ? 'it has never been read' : 'it has no record that we can trust';
    return { mark: 'unknown', ...field(`can't tell: ${why}`) };
  }
  const having = (wanted: ModuleChange['change']): ModuleChange[] => modules.filter(({ change }) => change === wanted);
  const names = (some: ModuleChange[]): string =>
    listed(
      some.map(({ module }) => module),
      MOST_NAMED,
    );
  const [changed, fresh, dropped, unclear] = [having('changed'), having('new'), having('dropped'), having('unknown')];
  const to = name === MAIN ? MAIN : commit?.sha;
  const links = changed.map(({ module }) => ({
    href: withQuery('/compare', { from: state.id, to, module }),
    label: module,
  }));
  const versions = changed.flatMap((one) =>
    one.versions.map(({ label, from, to: next }) => `${label} ${from} → ${next}`),
  );
  const isSame = changed.length + fresh.length + dropped.length === 0;
  const lines = field(
    spansListed(links, MOST_LINKED),
    fresh.length > 0 && `new: ${names(fresh)}`,
    dropped.length > 0 && `dropped, and left running until removed: ${names(dropped)}`,
    isSame && (unclear.length ? 'nothing that we can see' : 'nothing'),
    ...new Set(versions),
    ...[...groupBy(unclear, ({ why }) => why)].map(([why, some]) =>
      withCommands(`can't tell for ${names(some)}. ${why}`),
    ),
  );
  return { ...lines, mark: isSame ? (unclear.length ? 'unknown' : 'ok') : undefined };
}

function clusterRow(cluster: ClusterPlan, place: number, answered: AnsweredPlan, moment: FleetMoment): Row {
  const { state, modules } = cluster;
  const linked = (commits: CommitInfo[]): RichText =>
    spansListed(
      commits.map((info) => ({ href: commitPath(info.sha), label: commitNames([info]) })),
      MOST_LINKED,
    );
  const [ships, undoes] = [shipsOf([cluster]), undoesOf([cluster])];
  const { obstacles: all } = answered.plan;
  const obstacles = all.filter((obstacle) => obstacle.cluster === state.id);
  // An acronym keeps its capitals.
  const words = obstacles.map((one) => wordOf(one).replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase()));
  const [worst] = obstacles;
  return {
    rank: worst ? all.indexOf(worst) - all.length : Number(modules.length === 0),
    fields: [
      field(
        [{ muted: `${place + 1}. ` }, clusterLink(state.id)],
        state.observedAt !== null && isDated(state, moment) && ['as of ', { time: state.observedAt }],
      ),
      modulesField(cluster, answered),
      field(linked(ships), undoes.length > 0 && ['undoes ', ...linked(undoes)]),
      { ...field([...new Set(words)].join(', ')), mark: worst && markOf(worst) },
    ],
  };
}

export function clustersSection(answered: AnsweredPlan, moment: FleetMoment): Block {
  const rows = answered.plan.clusters.map((cluster, place) => clusterRow(cluster, place, answered, moment));
  const columns = ['Cluster', 'Modules that would change', 'Commits', 'In the way'];
  return section('Clusters, in the order of the rollout', { kind: 'table', columns, rows, most: 15 });
}

export function landingSection(landing: Landing[]): Block {
  const rows = landing.map(({ cluster, modules, isNew }) => ({
    fields: [isNew ? field(cluster, 'new, and not built yet') : field([clusterLink(cluster)]), field(listed(modules))],
  }));
  return section('Where it would land', { kind: 'table', columns: ['Cluster', 'Modules'], rows, wide: 1, most: 15 });
}
