import type { Run } from '@/lib/core/audit-log/run';
import { isDated } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import { clusterLink } from '@/lib/core/display/run-table';
import { unseenOf } from '@/lib/core/display/unseen';
import {
  type Block,
  blocksOf,
  type Document,
  type Field,
  field,
  type Mark,
  paragraph,
  type Row,
  section,
  type Section,
} from '@/lib/core/document/document';
import { definePage, type Page, type Sheet } from '@/lib/core/document/page';
import { type RichText, spansListed, withCommands } from '@/lib/core/document/rich-text';
import { type Columns, sheetOf, timeCell } from '@/lib/core/document/sheet';
import { notFound } from '@/lib/core/errors/errors';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { editLine, type ShippedCommit } from '@/lib/core/git/edit-words';
import { IMPACT } from '@/lib/core/git/forge';
import { MAIN, mainNote } from '@/lib/core/git/git-ref';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { commitPath, runPath, withQuery } from '@/lib/core/pages/links';
import type { ModuleChange } from '@/lib/core/plan/changes';
import type { Obstacle } from '@/lib/core/plan/obstacles';
import { type ClusterPlan, type Landing, type Plan, shipsOf, undoesOf } from '@/lib/core/plan/plan';
import { commitNames, hasCommand, sentences } from '@/lib/core/plan/steps';
import { counted, listed } from '@/lib/core/text/words';
import { formatAge, formatDuration, isoTime } from '@/lib/core/time/time';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import {
  type AnsweredPlan,
  answeredPlan,
  type PlanNeeds,
  type PlanQuery,
  planQuery,
  promotionQuery,
  undoAnswer,
} from './answer';
import { isHighRisk, isUntried, type PlannedCommit } from './commits';

const MOST_NAMED = 4;
/** Of one cluster's modules, and of its commits. The comparison has them all. */
const MOST_LINKED = 20;
const MOST_OPEN_NOTES = 3;
const MOST_OPEN_STEPS = 12;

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

function obstaclesSection({ obstacles }: Plan): Block {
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

function shipsSection(repository: Repository, { commits, plan }: AnsweredPlan): Block {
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

function plainCommits(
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

function clustersSection(answered: AnsweredPlan, moment: FleetMoment): Block {
  const rows = answered.plan.clusters.map((cluster, place) => clusterRow(cluster, place, answered, moment));
  const columns = ['Cluster', 'Modules that would change', 'Commits', 'In the way'];
  return section('Clusters, in the order of the rollout', { kind: 'table', columns, rows, most: 15 });
}

function landingSection(landing: Landing[]): Block {
  const rows = landing.map(({ cluster, modules, isNew }) => ({
    fields: [isNew ? field(cluster, 'new, and not built yet') : field([clusterLink(cluster)]), field(listed(modules))],
  }));
  return section('Where it would land', { kind: 'table', columns: ['Cluster', 'Modules'], rows, wide: 1, most: 15 });
}

/** A note is quoted as text, so that no command in it passes for one of ours. */
function notesSection({ notes }: Plan): Block {
  const told = notes.filter(({ heading }) => heading !== IMPACT);
  const folded = told.length > MOST_OPEN_NOTES;
  const commits = commitNames([...new Set(told.map(({ commit }) => commit))], 8);
  return section(
    { title: "The authors' notes", folded, aside: [folded ? commits : "Their own words, which we haven't checked"] },
    ...told.flatMap(({ commit, heading, text }): (Block | null)[] => [
      paragraph([{ commit: commit.sha }, ` ${commit.subject}: `, { strong: heading }]),
      { kind: 'quote', text },
    ]),
  );
}

function wayBlocks(steps: PlanStep[]): (Block | null)[] {
  const numbered = steps.map((step, n) =>
    steps.length > 1 ? { ...step, purpose: `${n + 1}. ${step.purpose}` } : step,
  );
  const commands = (some: PlanStep[]): Block => ({ kind: 'commands', changeCluster: true, steps: some });
  return [
    commands(numbered.slice(0, MOST_OPEN_STEPS)),
    section({ title: 'The further steps', folded: true }, commands(numbered.slice(MOST_OPEN_STEPS))),
  ];
}

/** Another way to the same end stands apart, so that nobody works down both. */
function stepBlocks(steps: PlanStep[], moment: FleetMoment): (Block | null)[] {
  if (moment.past) return [paragraph('Steps are only offered for the present.', 'quiet')];
  const starts = steps.flatMap(({ instead }, n) => (instead || n === 0 ? n : []));
  const [first = [], ...others] = starts.map((start, n) => steps.slice(start, starts[n + 1]));
  const onLaptop = steps.some(({ line }) => line && !line.startsWith('gh '));
  return [
    ...wayBlocks(first),
    ...others.map((way) => section('Instead of the above', ...wayBlocks(way))),
    paragraph(
      onLaptop && withCommands('Run `just` in the folder of clusters.yaml. It has no review and no tests.'),
      'quiet',
    ),
  ];
}

function undoDocument(repository: Repository, answered: AnsweredPlan, run: Run, moment: FleetMoment): Document {
  const { plan, name, heading, lead } = answered;
  const hidden = { control: 'hidden' } as const;
  return {
    title: `Undo ${name} on ${run.cluster}`,
    heading,
    lead: withCommands(lead),
    links: [{ href: runPath(run.id), label: 'Open run' }],
    filters: { ref: hidden, cluster: hidden, environment: hidden, module: hidden },
    blocks: blocksOf(
      obstaclesSection(plan),
      plainCommits(repository, 'Commits that would be undone', plan, 'undoes'),
      plainCommits(repository, 'Commits that would come back', plan, 'ships'),
      plan.clusters.some(({ modules }) => modules.length) && section('To go back', ...stepBlocks(plan.steps, moment)),
    ),
    unseen: unseenOf(
      plan.clusters.map(({ state }) => state),
      moment,
    ),
  };
}

/** For a run's own page. */
export function undoSection(needs: PlanNeeds, run: Run, moment: FleetMoment): Section {
  const { plan, heading, lead } = undoAnswer(needs, moment, run);
  const title = 'Undo this run';
  if (plan.pending || plan.clusters.every(({ modules }) => modules.length === 0)) {
    return section({ title, folded: true }, paragraph(heading));
  }
  return section(
    { title, folded: true, aside: hasCommand(plan.steps) ? undefined : ['No step is safe now'] },
    paragraph([
      ...withCommands(sentences(heading, lead)),
      ' ',
      { href: withQuery('/plan', { undo: run.id }), label: 'The whole plan' },
    ]),
    ...stepBlocks(plan.steps, moment),
  );
}

function planDocument(needs: PlanNeeds, query: PlanQuery, moment: FleetMoment, title?: string): Document {
  const answered = answeredPlan(needs, moment, query);
  const { plan, name, commit, run, landing, heading, lead, missing, notChecked } = answered;
  if (run) return undoDocument(needs.repository, answered, run, moment);
  const lags = landing !== null && undoesOf(plan.clusters).length > 0;
  const isDue = plan.steps.length > 0 || plan.clusters.some(({ modules }) => modules.length > 0);
  const strangers = (needs.settings().rolloutOrder ?? []).filter((id) => !moment.cluster(id));
  return {
    title: title ?? `Plan of ${name}`,
    heading,
    lead: withCommands(lead),
    aside:
      commit &&
      `${name === shortCommit(commit.sha) ? 'It is' : `${name} is ${shortCommit(commit.sha)},`} ${formatAge(commit.committedAt, moment.asOf)} old`,
    missing,
    blocks: blocksOf(
      landing && landingSection(landing),
      !lags && obstaclesSection(plan),
      shipsSection(needs.repository, answered),
      plainCommits(needs.repository, 'Commits that would be undone', plan, 'undoes', lags),
      commit && !lags && clustersSection(answered, moment),
      notesSection(plan),
      isDue && !plan.pending && section('To do with this deploy', ...stepBlocks(plan.steps, moment)),
    ),
    unseen: unseenOf(
      plan.clusters.map(({ state }) => state),
      moment,
    ),
    notes: [
      moment.main && mainNote(moment.main, moment),
      commit && needs.repository.status.note,
      ...notChecked.filter((note) => !lead.includes(note)),
      strangers.length > 0 && `dashboard.rolloutOrder names ${listed(strangers, 4)}, and there is no such cluster.`,
    ],
  };
}

/** A line for each commit of each module of each cluster; a module that has none to name has one line. */
function promotionSheet(needs: PlanNeeds, query: PlanQuery, moment: FleetMoment): Sheet {
  const { plan, commit: main, commits, lead } = answeredPlan(needs, moment, query);
  // An empty sheet would read as "nothing to ship".
  if (!main && !plan.pending) throw notFound(lead);
  const planned = new Map(commits.map((commit) => [commit.info, commit]));
  const columns: Columns<{ cluster: string; change: ModuleChange; commit?: PlannedCommit }> = {
    as_of: () => isoTime(moment.asOf),
    main: () => main?.sha,
    cluster: ({ cluster }) => cluster,
    module: ({ change }) => change.module,
    change: ({ change }) => change.change,
    from_commit: ({ change }) => change.from,
    commit: ({ commit }) => commit?.info.sha,
    subject: ({ commit }) => commit?.info.subject,
    author: ({ commit }) => commit?.info.author,
    risk: ({ commit }) => commit?.info.risk,
    staging: ({ commit, change }) =>
      commit?.staging.unstaged.includes(change.module) ? 'no-staging' : commit?.staging.state,
    staging_since: ({ commit, change }) =>
      commit?.staging.unstaged.includes(change.module) ? null : timeCell(commit?.staging.soak?.since),
    why: ({ change }) => change.why,
  };
  const batches = plan.clusters.map(({ state: { id: cluster }, modules }) =>
    modules.flatMap((change) =>
      change.ships.length
        ? change.ships.map((info) => ({ cluster, change, commit: planned.get(info) }))
        : [{ cluster, change }],
    ),
  );
  return sheetOf(columns, batches);
}

export function planPages(needs: PlanNeeds): Page[] {
  const cluster = { label: 'Deploy to', none: 'All of prod' };
  return [
    definePage({
      name: 'promotion',
      path: '/promotion',
      summary: 'What a deploy of main to prod would ship, and how to do it',
      query: promotionQuery,
      command: { arguments: ['[cluster]'] },
      filters: { cluster, environment: { control: 'hidden' }, module: { control: 'hidden' } },
      document: (query, { moment }) => planDocument(needs, query, moment, 'Ready to promote?'),
      sheet: (query, { moment }) => promotionSheet(needs, query, moment),
    }),
    definePage({
      name: 'plan',
      path: '/plan',
      summary: 'What a deploy or an undo would do, and how to do it',
      query: planQuery,
      command: { arguments: ['[ref]'] },
      filters: {
        ref: { label: 'Deploy', control: 'text', none: 'main, branch or #PR', words: null },
        environment: { none: 'prod' },
        undo: { label: 'Undo', control: 'hidden', words: null },
      },
      document: (query, { moment }) => planDocument(needs, query, moment),
    }),
  ];
}
