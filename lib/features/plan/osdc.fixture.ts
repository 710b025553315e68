import { writeFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { snapshotOfObjects } from '@/lib/adapters/demo/workloads';
import { TestRepository } from '@/lib/adapters/git/repository.fixture';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { T0 } from '@/lib/core/audit-log/story.fixture';
import { deployJob } from '@/lib/core/ci/job.fixture';
import { attentionCards } from '@/lib/core/display/attention-cards';
import { terminalOf } from '@/lib/core/document/terminal';
import { HOUR } from '@/lib/core/time/time';
import { CI_RULES } from '@/lib/features/ci/findings';
import { nextFor } from '@/lib/features/diagnosis/advised';
import { diagnose } from '@/lib/features/diagnosis/rules/diagnose';
import { targetFor } from '@/lib/features/diagnosis/targets';
import { pagesFeature } from '@/lib/features/pages/feature';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { planAnswer, planSchema } from './api';
import { planPages } from './page';

// A repository and a fleet shaped like OSDC's, with its workflows.

export const [STAGING, UW1, UE2, LF] = [
  'meta-staging-aws-uw1',
  'meta-prod-aws-uw1',
  'meta-prod-aws-ue2',
  'lf-prod-aws-ue1',
];
export const CLUSTERS = [STAGING, UW1, UE2, LF];
export const MODULES = ['arc', 'hf-cache', 'nodepools', 'arc-runners', 'arc-runners-h100', 'keda', 'buildkit'];
export const without = (...gone: string[]) => MODULES.filter((module) => !gone.includes(module));

export function clustersFile({ chart = '17', lists = {}, more = '' } = {}) {
  const blocks = CLUSTERS.map((id) => `  ${id}: { modules: [${(lists[id] ?? MODULES).join(', ')}] }\n`);
  return { 'clusters.yaml': `defaults: { arc: { chart_version: "${chart}" } }\nclusters:\n${blocks.join('')}${more}` };
}

const workflow = (inputs: string) => `on:\n  workflow_dispatch:\n    inputs: { ${inputs} }\n`;
const ofCluster = workflow(`cluster: { options: [${CLUSTERS.join()}] }`);

export function osdcRepository() {
  const git = new TestRepository();
  onTestFinished(() => git.remove());
  const start = git.commit('Start', {
    ...clustersFile(),
    '../.github/workflows/osdc-deploy-prod.yml': workflow(
      `target: { options: [all, all-meta, all-lf, ${UW1}, ${UE2}, ${LF}] }, restart_listeners: { type: boolean }`,
    ),
    '../.github/workflows/osdc-drain.yml': ofCluster,
    '../.github/workflows/osdc-undrain.yml': ofCluster,
  });
  return { git, start };
}

/** Every cluster is deployed at `deployed`. With `loose`, the dashboard has the clusters file and no repository. */
export async function osdcFleet(git: TestRepository, deployed: string, { loose = false, settings = '' } = {}) {
  if (settings) writeFileSync(git.clustersFile, `${settings}\n`, { flag: 'a' });
  const fleet = await fleetOf(loose ? git.untrackedClustersFile() : git.clustersFile);
  const { dashboard } = fleet;
  const { store, repository } = dashboard;
  for (const id of CLUSTERS) fleet.deployAll(id, deployed, undefined, MODULES);
  const found = new Map<string, object>();
  for (const kind of ['left-behind', 'changed-by-hand']) {
    const check = ({ id }) => (found.has(`${id} ${kind}`) ? { finding: found.get(`${id} ${kind}`) } : null);
    fleet.findingRules.push({ kind, witness: 'live-state', check });
  }
  fleet.findingRules.push(...CI_RULES);
  const answered = <T>(ask: () => T) => whenAnswered(repository, ask);
  const diagnosing = { ...dashboard, access: { contextOf: () => 'eks' }, valueFor: () => undefined };
  let ids = 0;
  return {
    ...fleet,
    answered,
    plan: async (query = {}) => z.encode(planSchema, await planAnswer(dashboard, new URLSearchParams(query), Infinity)),
    text: async (name: string, query = {}) =>
      terminalOf(await pagesFeature(dashboard, planPages(dashboard)).onPaper(name, new URLSearchParams(query))),
    lastRun: (cluster: string) => store.moment().history(cluster).index.runs.at(-1).id,
    cards: (id: string) => answered(() => attentionCards([store.moment().state(id)], store.moment(), repository)),
    /** A finding, as a look at the cluster's objects would make it. With no modules, it is seen to have ended. */
    find(cluster: string, kind: string, modules: string[], remedies: object[]) {
      found.set(
        `${cluster} ${kind}`,
        modules.length === 0
          ? null
          : {
              kind,
              cluster,
              message: '',
              urgent: true,
              modules,
              at: null,
              runId: null,
              remedies,
            },
      );
      fleet.wait(0);
    },
    target: (cluster: string, module: string) => targetFor(diagnosing, cluster, module),
    /** A diagnosis's next step, given these objects in the cluster, or with no look at it. */
    next: (cluster: string, module: string, objects = null) =>
      answered(() => {
        const target = targetFor(diagnosing, cluster, module);
        const diagnosis = objects && diagnose(snapshotOfObjects(objects, target, fleet.now()), target);
        const { advice, steps } = nextFor(dashboard, diagnosis, target, store.moment());
        return { advice, steps, lines: linesOf(steps) };
      }),
    /** A full deploy by CI, which fails at `failsAt`. Returns the id of the workflow's run. */
    inCi(cluster: string, commit: string, failsAt: string | null = null, more = {}, listed = MODULES) {
      const start = fleet.now() + HOUR;
      const end = fleet.deployAll(cluster, commit, failsAt ? { at: failsAt, status: 'failed' } : undefined, listed);
      const job = deployJob(start - T0, { cluster, noLog: true, ends: ['base', failsAt ? 'failure' : 'success'] });
      fleet.wait(60);
      fleet.addJobs({
        ...job,
        ...{ id: ++ids, runId: 70 + ids, commit: git.git('rev-parse', commit), finishedAt: end + 5 },
        url: `https://github.com/org/infra/actions/runs/${70 + ids}/job/${ids}`,
        deployStep: { ...job.deployStep, finishedAt: end },
        ...more,
      });
      return 70 + ids;
    },
  };
}

export const linesOf = (steps: { line: string | null }[]) => steps.flatMap(({ line }) => line ?? []);
export const dispatch = (target: string, more = '') =>
  `gh workflow run osdc-deploy-prod.yml --ref main -f target=${target}${more}`;
export const RESTART = ' -f restart_listeners=true';
export const REPO = ' --repo org/infra';
