import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { freePort, startDaemon } from '@/e2e/harness/daemon';
import { listen } from '@/e2e/harness/listen';
import { findTool } from '@/e2e/harness/tools';
import { HOUR } from '@/lib/core/time/time';
import { full, START, step, testFleet } from '@/lib/features/alerts/fleet.fixture';
import { METRICS_CONTENT_TYPE } from './exposition';
import { metricsText } from './metrics-text';

const [{ spec }, classic] = ['annotation', 'annotation-classic'].map((name) =>
  JSON.parse(readFileSync(`deploy/grafana/${name}.json`, 'utf8')),
);
const prometheus = findTool('prometheus');

/** Prometheus scrapes the fleet as two replicas. Returns its address. */
async function startPrometheus({ dashboard }) {
  const server = await listen(
    createServer((_, response) => {
      const input = { moment: dashboard.store.moment(), demo: false, warnings: [], waitingAlerts: new Map() };
      response.setHeader('content-type', METRICS_CONTENT_TYPE).end([...metricsText(input)].join(''));
    }),
  );
  const dir = mkdtempSync(join(tmpdir(), 'deploy-audit-prometheus-'));
  const jobs = ['a', 'b'].map((job_name) => ({
    job_name,
    static_configs: [{ targets: [`127.0.0.1:${server.port}`] }],
  }));
  writeFileSync(`${dir}/config`, stringify({ global: { scrape_interval: '200ms' }, scrape_configs: jobs }));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [`--config.file=${dir}/config`, `--storage.tsdb.path=${dir}/data`, `--web.listen-address=${address}`];
  const isReady = async () => (await fetch(`http://${address}/-/ready`)).ok;
  const daemon = await startDaemon(prometheus, flags, `${dir}/log`, isReady);
  onTestFinished(async () => {
    await Promise.all([daemon.kill(), server.close()]);
    rmSync(dir, { recursive: true });
  });
  return address;
}

/** With `useValueForTime`, Grafana asks for a range, and marks each series at its values, taken as milliseconds. */
async function marksOf(address: string, cluster: string, step: number) {
  const { titleFormat, textFormat, useValueForTime } = spec.legacyOptions;
  expect(useValueForTime).toBe(true);
  const query = spec.query.spec.expr.replaceAll('$cluster', cluster).replaceAll('$__interval', `${step}s`);
  // The last point lies ahead, so that only the query's own window can find a sample at a long step.
  const end = Date.now() / 1000 + step / 2;
  const range = new URLSearchParams({ query, start: `${end - 100 * step}`, end: `${end}`, step: `${step}` });
  const { data } = await (await fetch(`http://${address}/api/v1/query_range?${range}`)).json();
  const marks = data.result.flatMap(({ metric, values }) => {
    const words = `${titleFormat}. ${textFormat}`.replace(/{{(\w+)}}/g, (_, label) => metric[label]);
    return [...new Set(values.map(([, value]) => Number(value)))].map((at) => [at, words]);
  });
  return marks.sort(([a], [b]) => a - b);
}

test("both of Grafana's formats hold the same annotation", () => {
  const { query, legacyOptions, ...shared } = spec;
  const datasource = { type: query.group, uid: query.datasource.name };
  expect(classic).toEqual({ ...shared, ...legacyOptions, datasource, target: query.spec });
});

test.skipIf(!prometheus)(
  "the annotation marks each deploy's start and end once, at their own times",
  async () => {
    const fleet = testFleet();
    const staged = full(START, undefined, 'staging').events;
    const failing = step('arc', START + 2 * HOUR, true);
    fleet.write(staged, 'staging');
    fleet.write(failing.slice(0, 2));
    fleet.wait(120);
    const [prod, staging] = fleet.dashboard.store.moment().runs({ limit: 2 }).runs;
    const marks = [
      [START * 1000, `full deploy began on staging. Commit bbbbbbb, run ${staging.id}`],
      [staged.at(-1).at * 1000, `full deploy completed on staging. Commit bbbbbbb, run ${staging.id}`],
      [failing[1].at * 1000, `arc began on prod. Commit aaaaaaa, run ${prod.id}`],
      [failing[2].at * 1000, `arc failed on prod. Commit aaaaaaa, run ${prod.id}`],
    ];
    const address = await startPrometheus(fleet);
    const drawn = (cluster: string, step = 60) =>
      expect.poll(() => marksOf(address, cluster, step), { timeout: 30_000, interval: 250 });

    await drawn('(staging|prod)').toEqual(marks.slice(0, 3));
    fleet.write(failing.slice(2));
    await drawn('(staging|prod)').toEqual(marks);
    await drawn('prod').toEqual(marks.slice(2));

    // Later deploys push the first out of the metrics, and a graph of weeks still has it.
    for (let n = 3; n < 13; n++) fleet.write(step('arc', START + n * HOUR));
    await drawn('prod', 6 * HOUR).toHaveLength(22);
    expect((await marksOf(address, 'prod', 6 * HOUR)).slice(0, 2)).toEqual(marks.slice(2));
  },
  90_000,
);
