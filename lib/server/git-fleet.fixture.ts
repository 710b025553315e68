import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { AuditLog } from '@/lib/adapters/demo/audit-log';
import { openRepository } from '@/lib/adapters/git/open-repository';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { DeployEvent } from '@/lib/core/audit-log/event';
import { CI_OFF } from '@/lib/core/ci/job-source';
import { presenceOf } from '@/lib/core/fleet/finding-rule';
import type { RunningVersion } from '@/lib/core/live-state/summary';
import { HOUR, isoTime } from '@/lib/core/time/time';
import { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { commitAnswer, commitSchema } from '@/lib/features/commit/api';
import { compareAnswer, compareSchema } from '@/lib/features/compare/api';
import { insightsAnswer, insightsSchema } from '@/lib/features/insights/api';
import { willOverwriteRule } from '@/lib/features/overwrite/will-overwrite';
import { rolloutAnswer, rolloutSchema } from '@/lib/features/rollout/api';
import { versionSkewRule } from '@/lib/features/versions/skew';
import { loadConfiguration } from './config/configuration';
import { testStore } from './store.fixture';

/** A Monday. */
const START = Date.parse('2026-08-03T00:00:00Z') / 1000;

interface How {
  /** `started` leaves it without a finish. */
  status?: DeployEvent['status'];
  seconds?: number;
  branch?: string;
}

/** A real dashboard over a clusters file, whose clock and records are in the test's hands. */
export async function fleetOf(file: string) {
  const configuration = await loadConfiguration([file]);
  let now = START;
  const findingRules = [];
  const ci = { ...CI_OFF };
  const dashboard = testStore({
    ci,
    findingRules,
    now: () => now,
    settings: () => configuration.settings,
    repositoryFor: (onChange) => openRepository({ configuration: () => configuration, onChange }),
  });
  dashboard.collector.configure(configuration.clusters);
  onTestFinished(() => dashboard.repository.close());

  const logs = new Map<string, AuditLog>();
  const wait = (seconds: number) => {
    now += seconds;
    for (const [id, log] of logs) dashboard.collector.sinkFor(id, 'live').listed(log.readAll());
    dashboard.store.changed();
  };
  const write = (cluster: string, name: string, commit: string, event: Partial<DeployEvent>) => {
    if (!logs.has(cluster)) logs.set(cluster, new AuditLog());
    const scope = name.startsWith('deploy') ? 'cmd' : 'module';
    const usual = { scope, name, at: now, commit, branch: 'main', user: 'runner', cluster, duration: null };
    logs.get(cluster).write({ ...usual, status: 'started', ...event } as DeployEvent);
  };
  const step = (cluster: string, module: string, commit: string, how: How = {}) => {
    const { status = 'completed', seconds = 60, branch = 'main' } = how;
    const name = module === 'base' ? 'deploy-base' : module;
    write(cluster, name, commit, { branch });
    now += seconds;
    if (status !== 'started') write(cluster, name, commit, { branch, status, duration: seconds });
  };
  const params = (query: Record<string, string>) => new URLSearchParams(query);

  const running = new Map<string, RunningVersion[]>();
  const versions = new FleetVersions({
    repository: dashboard.repository,
    components: () => configuration.settings.versions,
    running: (cluster) => running.get(cluster.id) ?? null,
  });
  findingRules.push(willOverwriteRule(dashboard.repository), versionSkewRule(versions));

  return {
    dashboard: { ...dashboard, versions },
    wait,
    findingRules,
    now: () => now,
    /** GitHub has been read from the start, and tells of these jobs too. */
    addJobs(...jobs: CiJob[]) {
      const status = {
        state: 'live',
        repository: 'org/infra',
        read: [{ from: START, to: Infinity }],
        readAt: Infinity,
        faults: [],
      };
      Object.assign(ci, { status, jobs: [...ci.jobs, ...jobs], version: ci.version + 1 });
      wait(0);
    },
    running,
    /** A cluster's findings of one kind, once git has answered; null if that kind couldn't be checked. */
    findings: (cluster: string, kind: string) =>
      whenAnswered(dashboard.repository, () => {
        const state = dashboard.store.moment().state(cluster);
        return presenceOf(state, kind) === 'not-seen' ? null : state.findings.filter((each) => each.kind === kind);
      }),
    /** Writes the runner image lock, newest first. */
    lock(cluster: string, images: [commit: string, tag: string, at?: number][]) {
      const entries = images.map(([osdc_sha, tag, at = now]) => ({
        osdc_sha,
        tag,
        digest: '',
        resolved_at: isoTime(at),
      }));
      const lock = { name: 'arc-runner-version-lock', data: { 'history.json': JSON.stringify(entries) } };
      dashboard.collector.sinkFor(cluster, 'live').listed([lock]);
    },
    /** Begins an hour after whatever came before, and returns the time of its end. */
    deploy(cluster: string, module: string, commit: string, how?: How) {
      now += HOUR;
      step(cluster, module, commit, how);
      wait(0);
      return now;
    },
    deployAll(cluster: string, commit: string, stop?: { at: string; status: 'failed' | 'started' }, listed?: string[]) {
      const start = (now += HOUR);
      write(cluster, 'deploy', commit, {});
      for (const module of ['base', ...(listed ?? configuration.clusters.find(({ id }) => id === cluster).modules)]) {
        step(cluster, module, commit, module === stop?.at ? stop : {});
        if (module === stop?.at) break;
      }
      const status = stop?.status ?? 'completed';
      if (status !== 'started') write(cluster, 'deploy', commit, { status, duration: now - start });
      wait(0);
      return now;
    },
    compare: async (from: string, to: string) =>
      z.encode(compareSchema, await compareAnswer({ ...dashboard, versions }, params({ from, to }))),
    commit: async (commit: string, query = {}) =>
      z.encode(commitSchema, await commitAnswer(dashboard, params({ commit, ...query }))),
    rollout: async (query = {}) => z.encode(rolloutSchema, await rolloutAnswer(dashboard, params(query))),
    insights: (query = {}) => z.encode(insightsSchema, insightsAnswer(dashboard.store, params(query))),
  };
}
