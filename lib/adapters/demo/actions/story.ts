import { CAST, isInStory } from '@/lib/adapters/demo/clusters';
import type { World } from '@/lib/adapters/demo/past';
import { hashOf } from '@/lib/adapters/demo/random';
import { CI_USER } from '@/lib/adapters/demo/recipes';
import { mainAt, RELEASE_AGE } from '@/lib/adapters/demo/repository';
import { BASE, DEPLOY, type DeployEvent } from '@/lib/core/audit-log/event';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { Rollouts } from '@/lib/core/ci/rollouts';
import { DAY, HOUR, MINUTE, type Seconds } from '@/lib/core/time/time';
import { helmErrorText, stateLockText } from './error-texts';
import { deployLogText, type LoggedDeploy } from './log-text';
import { DRAIN_STEPS, PROD_WORKFLOW, type SimulatedJob, type SimulatedRun, STAGING_WORKFLOW } from './simulated-run';

export const DEMO_REPOSITORY = 'demo/ci-infra';

const PEOPLE = { releaser: 'demo-releaser', reviewer: 'demo-reviewer', onCall: 'demo-oncall' };
const SET_UP_TIME = 150;
const REVIEW_TIME = 6 * MINUTE;
const CHECKS = { 'Smoke tests': 4 * MINUTE, 'Integration tests': 9 * MINUTE };

const callerOf = (cluster: string): string => `deploy_${cluster.replaceAll('-', '_')}`;
export const DEMO_ROLLOUTS: Rollouts = [[CAST.rolledBack, CAST.lost].map((id) => [callerOf(id), id])];

interface Deploy extends LoggedDeploy {
  commit: string;
  from: Seconds;
  to: Seconds;
}

const idFor = (...key: (string | number)[]): number => 1e10 + parseInt(hashOf(...key).slice(0, 8), 16);

function newRun(workflow: string, commit: string, actor: string, at: Seconds, cluster: string): SimulatedRun {
  const id = idFor(workflow, cluster, at);
  const url = `https://github.example/${DEMO_REPOSITORY}/actions/runs/${id}`;
  return { id, url, workflow, commit, branch: 'main', attempts: [{ actor, at }], reviews: [], jobs: [] };
}

function addJob(run: SimulatedRun, name: string, [from, to]: [Seconds, Seconds], rest: Partial<SimulatedJob>): void {
  const times = { createdAt: from, approvedAt: from, startedAt: from, workAt: from, finishedAt: to };
  const attempt = run.attempts.length;
  run.jobs.push({
    id: idFor(run.id, name, attempt),
    attempt,
    name,
    conclusion: 'success',
    work: [],
    ...times,
    ...rest,
  });
}

function addDeploy(run: SimulatedRun, deploy: Deploy): void {
  const { cluster, from, to, error } = deploy;
  const caller = run.workflow === PROD_WORKFLOW ? callerOf(cluster) : 'deploy-fast';
  const createdAt = run.attempts.at(-1)?.at ?? from;
  const startedAt = Math.max(createdAt, from - SET_UP_TIME);
  if (run.workflow === PROD_WORKFLOW) run.reviews.push({ state: 'approved', login: PEOPLE.reviewer, at: startedAt });
  addJob(run, `${caller} / Deploy ${cluster}`, [startedAt, to], {
    createdAt,
    workAt: from,
    work: [`Deploy ${cluster}`],
    conclusion: error ? 'failure' : 'success',
    log: () => deployLogText(deploy),
  });
  // Without the tests of the other clusters, a large demo starts sooner.
  if (error || !isInStory(cluster)) return;
  for (const [name, length] of Object.entries(CHECKS))
    addJob(run, `${caller} / ${name}`, [to, to + length], { work: [name] });
}

/** Each `just deploy` that CI ran, as these events of one cluster tell it. */
function deploysIn({ modules }: ClusterSpec, events: DeployEvent[], { commits }: World['repository']): Deploy[] {
  const ends = events.filter(({ user, duration }) => user === CI_USER && duration !== null);
  return ends
    .filter(({ scope, name }) => scope === 'cmd' && name === DEPLOY)
    .map(({ cluster, commit, at: to, duration, status }) => {
      const from = to - (duration ?? 0);
      const steps = ends
        .filter(({ scope, name, at }) => (scope === 'module' || name === 'deploy-base') && from <= at && at <= to)
        .map(({ scope, name, at, duration }) => ({
          name: scope === 'cmd' ? BASE : name,
          from: at - (duration ?? 0),
          to: at,
        }));
      const error = status === 'failed' ? helmErrorText(steps.at(-1)?.name ?? BASE) : undefined;
      const plan = error ? (modules ?? []) : steps.slice(1).map(({ name }) => name);
      const sha = commits.findLast((known) => known.sha.startsWith(commit))?.sha ?? commit;
      return { cluster, commit: sha, from, to, steps, modules: plan, error };
    });
}

/** The workflow runs behind a cluster's deploys. One that follows a failure at the same commit is a re-run. */
export function runsBehind(world: World, cluster: ClusterSpec, events: DeployEvent[], notBefore = 0): SimulatedRun[] {
  const isProd = cluster.environment === 'prod';
  const runs: SimulatedRun[] = [];
  for (const deploy of deploysIn(cluster, events, world.repository)) {
    const at = Math.max(notBefore, deploy.from - SET_UP_TIME - (isProd ? REVIEW_TIME : 0));
    const last = runs.at(-1);
    const isReRun = last?.commit === deploy.commit && last.jobs.at(-1)?.conclusion === 'failure';
    const run = isReRun
      ? last
      : newRun(isProd ? PROD_WORKFLOW : STAGING_WORKFLOW, deploy.commit, PEOPLE.releaser, at, cluster.id);
    if (isReRun) run.attempts.push({ actor: PEOPLE.onCall, at });
    else runs.push(run);
    addDeploy(run, deploy);
  }
  return runs;
}

function drainRun(kind: 'drain' | 'undrain', cluster: string, commit: string, at: Seconds): SimulatedRun {
  const run = newRun(`osdc-${kind}.yml`, commit, PEOPLE.onCall, at, cluster);
  run.reviews.push({ state: 'approved', login: PEOPLE.reviewer, at });
  const name = `${kind === 'drain' ? 'Drain' : 'Undrain'} ${cluster}`;
  addJob(run, name, [at, at + 12 * MINUTE], { workAt: at + 40, work: DRAIN_STEPS[kind] });
  return run;
}

/** `tofu plan` of `base` fails before there is a kubeconfig, so the cluster hears nothing of it. */
function lockedOut({ origin }: World, { id, modules }: ClusterSpec, commit: string): SimulatedRun {
  const [from, to] = [origin - 55 * MINUTE, origin - 39 * MINUTE];
  const run = newRun(PROD_WORKFLOW, commit, PEOPLE.releaser, from - SET_UP_TIME - REVIEW_TIME, id);
  const error = stateLockText(id, 'dev-c@laptop');
  addDeploy(run, { cluster: id, commit, from, to, modules: modules ?? [], steps: [{ name: BASE, from, to }], error });
  return run;
}

/** Nobody ever approves it, so that the failure stays to be seen. */
function reRunAwaitingReview(run: SimulatedRun, at: Seconds): void {
  run.attempts.push({ actor: PEOPLE.onCall, at });
  addJob(run, run.jobs[0]?.name ?? '', [Infinity, Infinity], { createdAt: at });
}

/** Adds to the past's runs what only CI knows of. */
export function withUnrecorded(world: World, past: SimulatedRun[]): SimulatedRun[] {
  const { origin, clusters, repository } = world;
  const released = mainAt(repository, origin - RELEASE_AGE).sha;
  const earlier = mainAt(repository, origin - 8 * DAY).sha;
  const newestOn = (id: string): SimulatedRun | undefined =>
    past.findLast(({ commit, jobs }) => commit === released && jobs[0]?.name.endsWith(` ${id}`));
  const [stopped, beside] = [newestOn(CAST.rolledBack), newestOn(CAST.foreign)];
  const smoke = stopped?.jobs.find(({ name }) => name.endsWith('Smoke tests'));
  if (smoke) smoke.conclusion = 'failure';
  if (stopped && beside) {
    stopped.jobs.push(...beside.jobs);
    for (const attempt of stopped.attempts) attempt.at = Math.min(attempt.at, beside.attempts[0]?.at ?? Infinity);
  }
  const hurried = past.findLast(({ jobs }) => jobs[0]?.name.endsWith(` ${CAST.next}`))?.jobs[0];
  if (hurried) hurried.skippedSteps = ['Lint', 'Test'];
  const failed = newestOn(CAST.failed);
  if (failed) reRunAwaitingReview(failed, origin - 12 * MINUTE);
  const only = (id: string, runs: (cluster: ClusterSpec) => SimulatedRun[]): SimulatedRun[] =>
    clusters.filter((cluster) => cluster.id === id).flatMap(runs);
  return [
    ...past.filter((run) => run !== beside),
    ...only(CAST.next, (cluster) => [lockedOut(world, cluster, released)]),
    ...only(CAST.foreign, ({ id }) => [
      drainRun('drain', id, earlier, origin - 8 * DAY),
      drainRun('undrain', id, earlier, origin - 8 * DAY + 2 * HOUR),
      drainRun('drain', id, released, origin - 50 * MINUTE),
    ]),
  ];
}
