import { expect, test } from 'vitest';
import { randomFor } from '@/lib/adapters/demo/random';
import { DAY } from '@/lib/core/time/time';
import {
  CLUSTERS,
  clustersFile,
  LF,
  MODULES,
  osdcFleet,
  osdcRepository,
  STAGING,
  UE2,
  UW1,
  without,
} from './osdc.fixture';

// The fleet here obeys the lines that a plan prints, as OSDC's recipes and workflows would. It keeps its own account of
// what each commit did and what each cluster has, so that it can tell on the planner.

const PROD = [UW1, UE2, LF];
const RUNNERS = ['arc-runners', 'arc-runners-h100'];
const TUNED = ['arc', 'arc-runners-h100', 'keda', 'buildkit'];
const SEEDS = 6;
const ROUNDS = 14;

async function simulated(seed: number) {
  const random = randomFor('plans', seed);
  const { git, start } = osdcRepository();
  /** What each commit has: the changes in its history, its chart, and whether UW1 lists hf-cache. */
  const trees = new Map([[start, { changes: [], chart: 0, cache: true }]]);
  const main = [start];
  let numbers = 100;
  const treeOf = (commit: string) => trees.get(commit);

  /** `does` is a module to tune, `chart` or `cache`. */
  function commit(parent: string, does: string, reverts = null) {
    const [was, number] = [treeOf(parent), ++numbers];
    const chart = does === 'chart' ? (reverts?.was.chart ?? number) : was.chart;
    const cache = does === 'cache' ? (reverts?.was.cache ?? !was.cache) : was.cache;
    const config = clustersFile({ chart: String(chart || 17), lists: cache ? {} : { [UW1]: without('hf-cache') } });
    const file = TUNED.includes(does) && { [`modules/${does}/${reverts?.number ?? number}`]: reverts ? null : 'x' };
    const subject = reverts ? `Revert "${reverts.subject}" (#${number})` : `Change ${does} (#${number})`;
    const sha = git.commit(subject, file || config);
    trees.set(sha, { chart, cache, changes: [...was.changes, { number, does, subject, was, reverts }] });
    return sha;
  }
  const merge = (does: string, reverts = null) => main.push(commit(main.at(-1), does, reverts));
  for (let n = 0; n < 6; n++) merge(random.pick(['chart', 'chart', 'cache', 'cache', ...TUNED]));
  const forked = random.pick(main);
  git.git('checkout', '-qb', 'fix', forked);
  const hotfix = commit(forked, 'buildkit');
  git.git('checkout', '-q', 'main');

  const fleet = await osdcFleet(git, start);
  const listOf = (id: string, sha: string) => (id === UW1 && !treeOf(sha).cache ? without('hf-cache') : MODULES);
  const clusters = Object.fromEntries(
    CLUSTERS.map((id) => [
      id,
      { has: new Map(MODULES.map((one) => [one, start])), listeners: 0, drained: false, busy: false },
    ]),
  );
  const rollouts = new Map<string, { ids: string[]; sha: string }>();
  /** Each module that has been moved, and the changes that it lost by that. */
  let lost = [];

  function give(id: string, module: string, sha: string, restart = false) {
    const cluster = clusters[id];
    const [from, to] = [treeOf(cluster.has.get(module) ?? sha), treeOf(sha)];
    const counts = ({ does }) =>
      does === module ||
      (does === 'chart' && ['arc', ...RUNNERS].includes(module) && from.chart !== to.chart) ||
      (does === 'cache' && id === UW1 && ['nodepools', ...RUNNERS].includes(module) && from.cache !== to.cache);
    const gone = from.changes.filter((one) => counts(one) && !to.changes.includes(one));
    // A change and its revert come to nothing.
    const net = gone.filter((one) => !gone.includes(one.reverts) && !gone.some(({ reverts }) => reverts === one));
    lost.push(...net.map(({ number }) => ({ id, module, number })));
    cluster.has.set(module, sha);
    if (module === 'arc' && restart) cluster.listeners = to.chart;
  }
  function deployModule(id: string, module: string, sha: string, restart: boolean, how = {}) {
    give(id, module, sha, restart);
    fleet.deploy(id, module, sha, how);
  }
  function deployAll(id: string, sha: string, restart: boolean) {
    for (const module of listOf(id, sha)) give(id, module, sha, restart);
    fleet.deployAll(id, sha, undefined, listOf(id, sha));
  }

  /** Carries out one step, and fails where it can't be run. */
  async function obey({ purpose, line }) {
    const free = (id: string, onLaptop: boolean) => {
      expect(clusters[id].busy, `${id} is busy: ${line}`).toBe(false);
      expect(onLaptop && id === LF, `no laptop reaches it: ${line}`).toBe(false);
    };
    if (line === null) {
      const numbers = /^(?:Or r|R)evert (.*?) on main/.exec(purpose)?.[1].match(/\d+/g) ?? [];
      for (const number of numbers.map(Number).sort((a, b) => b - a)) {
        const change = treeOf(main.at(-1)).changes.find((one) => one.number === number);
        if (!change.reverts) merge(change.does, change);
      }
      return numbers.length ? fleet.dashboard.repository.refresh() : undefined;
    }
    const dispatched = /^gh workflow run osdc-(\S+)\.yml --ref (\S+) -f \w+=(\S+)/.exec(line);
    if (dispatched) {
      const [, workflow, branch, target] = dispatched;
      for (const id of { all: PROD, 'all-meta': [UW1, UE2], 'all-lf': [LF] }[target] ?? [target]) {
        free(id, false);
        if (workflow !== 'deploy-prod') clusters[id].drained = workflow === 'drain';
        else deployAll(id, { main: main.at(-1), fix: hotfix }[branch], line.includes('restart_listeners=true'));
      }
      return;
    }
    const rollout = rollouts.get(/^gh run rerun (\d+) --failed/.exec(line)?.[1]);
    for (const id of rollout?.ids ?? []) {
      free(id, false);
      deployAll(id, rollout.sha, false);
    }
    if (rollout) return;
    const [, hash, restart, recipe, id, module] =
      /^git checkout (\w+) && (ARC_RESTART_LISTENERS=yes )?just (deploy|deploy-module|remove-module) (\S+) ?(\S*)/.exec(
        line,
      ) ?? expect.unreachable(`the fleet doesn't know this line: ${line}`);
    const sha = [...trees.keys()].find((one) => hash.startsWith(one));
    free(id, true);
    if (recipe === 'deploy') deployAll(id, sha, !!restart);
    else if (recipe === 'remove-module') clusters[id].has.delete(module);
    else {
      expect(listOf(id, sha), line).toContain(module);
      deployModule(id, module, sha, !!restart);
    }
  }

  /** What is wrong with the fleet, by its own account and by the dashboard's. */
  async function troubles() {
    const left =
      clusters[UW1].has.has('hf-cache') && !fleet.dashboard.store.moment().spec(UW1).modules.includes('hf-cache');
    fleet.find(UW1, 'left-behind', left ? ['hf-cache'] : [], [{ kind: 'remove', module: 'hf-cache' }]);
    const found = await fleet.answered(() =>
      fleet.dashboard.store
        .moment()
        .fleet()
        .clusters.flatMap(({ id, findings, failures }) => [
          ...findings.flatMap(({ kind, modules }) =>
            (modules.length ? modules : ['']).map((module) => `${id} ${kind} ${module}`),
          ),
          // An open failure tells of these itself, and the finding takes over once it closes.
          ...failures.flatMap(({ notReached }) => notReached.map((module) => `${id} not-reached ${module}`)),
        ]),
    );
    const own = Object.entries(clusters).flatMap(([id, { has, listeners, drained }]) => [
      drained && `${id} drained`,
      listeners !== treeOf(has.get('arc')).chart && `${id} stale-listeners`,
      ...['nodepools', ...RUNNERS].map(
        (module) =>
          !has.has('hf-cache') && listOf(id, has.get(module)).includes('hf-cache') && `${id} stranded ${module}`,
      ),
    ]);
    return [...found, ...own.filter(Boolean)];
  }

  /** Something that people do without asking us. Returns the module that it leaves failed, if any. */
  function meddle(id: string) {
    const sha = random.pick(main);
    const module = random.pick(TUNED);
    // A deploy that nobody finishes goes silent.
    if (CLUSTERS.some((one) => clusters[one].busy)) fleet.wait(DAY);
    const act = random.pick(['all', 'all', 'module', 'hotfix', 'fail', 'rollout', 'rollout', 'begin']);
    if (act === 'all') deployAll(id, sha, true);
    if (act === 'module') deployModule(id, module, sha, true);
    if (act === 'hotfix') deployModule(id, 'buildkit', hotfix, false, { branch: 'fix' });
    if (act === 'fail') deployModule(id, module, sha, true, { status: 'failed' });
    if (act === 'begin') fleet.deploy(id, 'keda', clusters[id].has.get('keda'), { status: 'started' });
    if (act === 'rollout') {
      const list = listOf(id, sha);
      for (const one of list.slice(0, list.indexOf('keda') + 1)) give(id, one, sha, true);
      const heldBack = id === UW1 ? [UE2] : [];
      const error = { kind: 'credentials', lines: [] };
      rollouts.set(String(fleet.inCi(id, sha, 'keda', { heldBack, error }, list)), { ids: [id, ...heldBack], sha });
    }
    for (const one of CLUSTERS) clusters[one].busy = act === 'begin' && one === id;
    return { fail: module, rollout: 'keda' }[act];
  }

  /** A page's steps, and each commit that the page names beside them. */
  async function ask(id: string, failed?: string) {
    const question =
      failed && random.chance(0.7) ? 'failure' : random.pick(['main', 'main', 'ref', 'module', 'undo', 'undo', 'card']);
    if (question === 'failure') return { question, steps: (await fleet.next(id, failed)).steps, named: [] };
    if (question === 'card') {
      const cards = (await fleet.cards(id)).filter(({ todo }) => todo?.length);
      return { question, steps: random.pick(cards)?.todo ?? [], named: [] };
    }
    const query = {
      main: {},
      ref: { ref: random.pick([...main, 'fix']), cluster: id },
      module: { ref: random.pick(main), cluster: id, module: random.pick(MODULES) },
      undo: { undo: fleet.lastRun(id) },
    }[question];
    const { steps, clusters: planned } = await fleet.plan(query);
    const named = planned.flatMap(({ cluster, modules }) =>
      modules.flatMap(({ module, undoes }) =>
        undoes.map(({ subject }) => `${cluster} ${module} ${/#(\d+)\)$/.exec(subject)[1]}`),
      ),
    );
    return { question, steps, named };
  }

  return {
    async round() {
      const id = random.pick([UW1, UW1, UW1, UE2, LF, STAGING]);
      meddle(random.pick(CLUSTERS.filter((one) => one !== id)));
      const failed = meddle(id);
      const before = await troubles();
      const { question, steps, named } = await ask(id, failed);
      const ways = steps.reduce(
        (all, step) => (step.instead ? [...all, [step]] : [...all.slice(0, -1), [...all.at(-1), step]]),
        [[]],
      );
      const way = random.pick(ways);
      const story = `${question} on ${id}: ${JSON.stringify(steps, null, 1)}`;
      const fresh = async () => (await troubles()).filter((one) => !before.includes(one));
      lost = [];
      let isWarned = false;
      for (const step of way) {
        await obey(step);
        isWarned ||= /go straight on|finish the full deploy/.test(step.purpose + way.at(-1).purpose);
        // Whoever stops here must be no worse off, unless the step says to go on.
        const harm = (await fresh()).filter((one) => one.includes('stranded') || !isWarned);
        expect(harm, `after ${step.line}, of ${story}`).toEqual([]);
      }
      expect(await fresh(), story).toEqual([]);
      const said = way.map(({ purpose }) => purpose).join(' ');
      // A step names three commits and counts the rest.
      const isNamed = ({ id: where, module, number }) =>
        named.includes(`${where} ${module} ${number}`) ||
        said.includes(`#${number}`) ||
        /takes back [^.]* more in/.test(said);
      expect(
        lost.filter((one) => !isNamed(one)),
        story,
      ).toEqual([]);
      return way.flatMap(({ line }) => line ?? []);
    },
  };
}

test('carrying out a plan raises no finding, and takes nothing back that it did not name', async () => {
  const lines = [];
  for (let seed = 0; seed < SEEDS; seed++) {
    const fleet = await simulated(seed);
    for (let round = 0; round < ROUNDS; round++) lines.push(...(await fleet.round()));
  }
  for (const kind of [
    'osdc-deploy-prod.yml',
    'restart_listeners',
    'run rerun',
    'just deploy ',
    'deploy-module',
    'remove-module',
  ]) {
    expect(lines.join('\n')).toContain(kind);
  }
}, 300_000);
