import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findTool } from '@/e2e/harness/tools';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { fullDeploy, momentOf } from '@/lib/core/audit-log/story.fixture';
import { ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { HOUR } from '@/lib/core/time/time';
import { full, START, step, testFleet } from '@/lib/features/alerts/fleet.fixture';
import { metricsText } from './metrics-text';

const promtool = findTool('promtool');
const scrape = ({ dashboard }) =>
  [
    ...metricsText({
      moment: dashboard.store.moment(),
      demo: false,
      warnings: [],
      waitingAlerts: new Map([['ops', 2]]),
    }),
  ].join('');
const samples = (text: string) => text.split('\n').filter((line) => line.startsWith('deploy_audit_'));

function failedFleet() {
  const fleet = testFleet();
  fleet.write([...step('monitoring', START), ...full(START + HOUR, 'monitoring').events]);
  return fleet;
}

test('it says what the matrix says', () => {
  const fleet = failedFleet();
  const goodAt = step('monitoring', START)[2].at;
  fleet.wait(90);
  const prod = 'cluster="prod",environment="prod"';
  expect(samples(scrape(fleet))).toEqual(
    expect.arrayContaining([
      `deploy_audit_cluster_up{${prod}} 1`,
      `deploy_audit_cluster_data_age_seconds{${prod}} 90`,
      `deploy_audit_open_failures{${prod}} 1`,
      `deploy_audit_deploys_in_flight{${prod},state="running"} 0`,
      `deploy_audit_cell_state{${prod},module="monitoring",state="failed"} 1`,
      `deploy_audit_cell_last_success_timestamp_seconds{${prod},module="monitoring"} ${goodAt}`,
      `deploy_audit_cell_drift{${prod},module="arc",drift="baseline"} 1`,
      'deploy_audit_webhook_waiting_alerts{webhook="ops"} 2',
    ]),
  );
});

test('a cluster that was never read has no sample that could pass for healthy', () => {
  const staging = samples(scrape(failedFleet())).filter((line) => line.includes('staging'));
  expect(staging.filter((line) => !line.includes('state="unknown"'))).toEqual([
    'deploy_audit_cluster_up{cluster="staging",environment="staging"} 0',
    'deploy_audit_cluster_access{cluster="staging",environment="staging",access="connecting"} 1',
  ]);
});

test("the series don't grow with history", () => {
  const fleet = testFleet();
  fleet.write(full(START).events);
  const counts = [];
  for (let n = 1; n < 30; n++) {
    fleet.write(step('arc', START + n * HOUR, n % 2 === 0, 'prod', `${1_000_000 + n}`));
    counts[n] = samples(scrape(fleet)).length;
  }
  expect(counts[29]).toBe(counts[9]);
  const commits = scrape(fleet).match(/(?<=^deploy_audit_deploy_start.*commit=")\d+/gm);
  expect(commits).toEqual(Array.from({ length: 10 }, (_, n) => `${1_000_029 - n}`));
});

test('a deploy has no result while it runs or is stale, and its start stays the same series when it ends', () => {
  const fleet = testFleet();
  const deploys = () => samples(scrape(fleet)).filter((line) => line.includes('run="'));
  const events = step('arc', START, true);
  fleet.write(events.slice(0, 2));
  const [{ id }] = fleet.dashboard.store.moment().runs({ limit: 1 }).runs;
  const labels = `cluster="prod",environment="prod",run="${id}",subject="arc",commit="aaaaaaa"`;
  const start = `deploy_audit_deploy_start_timestamp_seconds{${labels}} ${events[1].at}`;
  expect(deploys()).toEqual([]);
  fleet.wait(120);
  expect(deploys()).toEqual([start]);
  fleet.wait(2 * HOUR);
  expect(deploys()).toEqual([start]);
  fleet.write(events.slice(2));
  const end = `deploy_audit_deploy_end_timestamp_seconds{${labels},result="failed"} ${events[2].at}`;
  expect(deploys()).toEqual([start, end]);
});

test("CI's deploy keeps its series when the cluster's records join it, and one that touched nothing has none", () => {
  const deploys = (events, job, seen = {}) => {
    const moment = momentOf(events, { ci: ciOf([job]), seen });
    const lines = samples(scrape({ dashboard: { store: { moment: () => moment } } }));
    return { id: moment.runs({ limit: 1 }).runs[0].id, lines: lines.filter((line) => line.includes('run="')) };
  };
  const [alone, joined] = [deploys([], deployJob(HOUR), { staging: null }), deploys(fullDeploy(HOUR), deployJob(HOUR))];
  expect(joined.id).not.toBe(alone.id);
  expect(joined.lines).toEqual([alone.lines[0], expect.stringContaining('result="completed"')]);
  expect(deploys([], deployJob(HOUR, { ends: ['Lint', 'failure'] })).lines).toEqual([]);
});

test("the overlay's PrometheusRule is made from the example rules", async () => {
  const groups = readFileSync('deploy/alert-rules.yaml', 'utf8').replace(/^#.*\n/gm, '');
  const rule = `# Made from ../alert-rules.yaml: edit that, and run \`npx vitest run lib/features/metrics --update\`.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: deploy-audit
spec:
${groups.replace(/^(?=.)/gm, '  ')}`;
  await expect(rule).toMatchFileSnapshot(resolve('deploy/osdc/prometheus-rule.yaml'));
});

test('the example rules and the docs name the metrics that there are', () => {
  const names = (text: string) => [...new Set(text.match(/deploy_audit_\w+/g))].sort();
  const served = names(scrape(failedFleet()));
  expect(served).toEqual(expect.arrayContaining(names(readFileSync('deploy/alert-rules.yaml', 'utf8'))));
  expect(names(readFileSync('docs/alerts.md', 'utf8'))).toEqual(served);
});

describe.skipIf(!promtool)('promtool', () => {
  const expectToPass = (args: string[], input = '') => {
    const { status, stdout, stderr } = spawnSync(promtool, args, { input, encoding: 'utf8' });
    expect(status, stdout + stderr).toBe(0);
  };

  test('accepts the metrics, whatever a module is called', () => {
    const fleet = failedFleet();
    fleet.dashboard.collector.configure([{ ...clusterNamed('prod'), modules: ['a"b\\c\n} 1 日本'] }]);
    const text = scrape(fleet);
    expect(text).toContain('日本');
    expectToPass(['check', 'metrics'], text);
  });

  test('accepts the example rules, and they fire when they should', () => {
    expectToPass(['check', 'rules', '--lint-fatal', 'deploy/alert-rules.yaml']);
    expectToPass(['test', 'rules', 'deploy/alert-rules.test.yaml']);
  });
});
