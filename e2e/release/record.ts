// `npx tsx e2e/release/record.ts CHECKOUT`: pins what the release that is built there offers, and keeps an archive
// that it wrote, in a folder named after its version. Run it once for a release, and never edit what it wrote.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { parse, stringify } from 'yaml';
import { listener, listenerPod, runnerSet } from '@/lib/adapters/demo/arc-objects';
import { failedPod, lastExit, pod, waiting, workload } from '@/lib/adapters/demo/kube-objects';
import { startClusters } from '../harness/clusters';
import { installCustomKinds } from '../harness/custom-kinds';
import { dumpText } from '../harness/dump-text';
import { startGitHub } from '../harness/github-stand-in';
import { runCli, startProduct } from '../harness/product';
import { startReceiver } from '../harness/receiver';
import { NO_ACCESS, SAMPLE, SAMPLE_NOW } from '../harness/sample-fleet';
import { settingsFlag } from '../harness/settings-file';
import { allRuns, getJson } from '../harness/workspace';
import { create, createNamespaces, grantRole } from '../harness/workloads';
import { tellCiStory } from './ci-story';
import { answersFrom, unpackArchive } from './kept-archive';
import { commandIn, offersOf } from './offers';

const LIVE = 'live-prod';
const PAST = '2026-03-10T12:15:00Z';
const ALERTED = ['failed', 'stale', 'unhealthy', 'drained', 'stale-listeners', 'recovered'];
const PATIENT = { timeout: 60_000 };

const root = resolve(process.argv[2]);
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const out = fileURLToPath(new URL(version, import.meta.url));
const before = (minutes: number) => Date.parse(SAMPLE_NOW) / 1000 - minutes * 60;

const [cluster, receiver] = await Promise.all([startClusters([LIVE]), startReceiver()]);
const github = await startGitHub(() => before(0));
const released = { command: commandIn(root) };
const serve = (flags: string[]) => startProduct(flags, { ONCALL_URL: receiver.url, ...github.env }, released);
const withGitHub = settingsFlag({ github: github.settings });
const data = join(cluster.dir, 'data');

/**
 * Dumps with a gap between them, CI's jobs, an import, a retraction, live findings, an acknowledgement, a diagnosed
 * failure, and its alert, which the receiver refuses.
 */
async function writeArchive() {
  const { clusters } = parse(readFileSync(join(SAMPLE, 'clusters.yaml'), 'utf8'));
  const dashboard = { webhooks: [{ name: 'oncall', urlEnv: 'ONCALL_URL', events: ALERTED }] };
  const modules = ['arc', 'arc-runners', 'keda', 'logging'];
  const file = join(cluster.dir, 'clusters.yaml');
  writeFileSync(file, stringify({ clusters: { ...clusters, [LIVE]: { modules } }, dashboard }));
  copyFileSync(file, join(out, 'clusters.yaml'));
  const flags = ['--clusters', file, '--data', data];
  await (await serve([...flags, '--dumps', join(SAMPLE, 'earlier'), '--now', '2026-03-06T00:00:00Z'])).stop();

  const [server] = cluster.servers;
  await createNamespaces(server);
  await installCustomKinds(server);
  for (const role of ['diagnosis', 'live-state'] as const) await grantRole(server, role);
  const record = (status, minutes: number, commit: string, name = 'keda') =>
    server.record({ name, status, at: new Date(before(minutes) * 1000), duration: 300, commit });
  for (const [n, name] of modules.slice(0, 3).entries()) await record('completed', 620 - 10 * n, 'c90f3a6', name);
  const controller = { desired: 1, release: 'arc', image: 'ghcr.io/actions/gha-runner-scale-set-controller:0.14.1' };
  const set = 'ci-l-x86-8';
  const listening = listenerPod(set, { startedAt: before(600) });
  await create(server, [
    workload('Deployment', 'arc-systems', 'arc-gha-rs-controller', controller),
    ...[runnerSet(set, { maxRunners: 5 }), listener(set), listening],
  ]);
  tellCiStory(github);
  const sources = ['--dumps', join(SAMPLE, 'dumps'), '--kubeconfig', cluster.kubeconfig, '--now', SAMPLE_NOW];
  const product = await serve([...flags, ...withGitHub, ...sources]);
  const findings = async () => (await getJson(product, 'fleet')).findings.map(({ kind }) => kind);
  await expect.poll(async () => JSON.stringify(await allRuns(product)), PATIENT).toContain('Harbor refused');
  await expect.poll(findings, PATIENT).toContain('checks-failed');

  const body = dumpText(NO_ACCESS[0], [
    { module: 'karpenter', commit: '7be52d1', at: '2026-03-07T10:00:00Z' },
    { module: 'arc', commit: '7be52d1', at: '2026-03-07T11:00:00Z', user: 'dev3' },
  ]);
  const path = `/api/v1/clusters/${NO_ACCESS[0]}/import?takenAt=2026-03-08T00:00:00Z`;
  expect(await (await fetch(product.url + path, { method: 'POST', body })).json()).toMatchObject({ newEvents: 4 });

  const [rolledBack] = await allRuns(product, 'cluster=core-prod-aws-ew1&module=monitoring&user=dev1');
  const retract = ['retract', rolledBack.cluster, '--run', rolledBack.id, '--apply', '--data', data];
  expect(await runCli(retract, {}, released)).toMatchObject({ code: 0 });

  await create(server, [runnerSet(set, { maxRunners: 0 }), listener(set, { image: 'ghcr.io/actions/old:0.13.0' })]);
  await create(server, [failedPod(listening, before(30))]);
  await expect.poll(findings, PATIENT).toEqual(expect.arrayContaining(['drained', 'stale-listeners']));
  await expect.poll(() => receiver.accepted().map(({ event }) => event), PATIENT).toContain('stale-listeners');
  const { failures } = await getJson(product, 'fleet');
  const failure = failures.find(({ cluster }) => cluster === 'core-prod-aws-ec1');
  for (const subject of [`${LIVE}/acknowledgements/drained`, `${failure.cluster}/acknowledgements/${failure.runId}`]) {
    const note = { method: 'POST', body: 'Looking into it' };
    expect((await fetch(`${product.url}/api/v1/clusters/${subject}?by=dev1`, note)).status).toBe(200);
  }

  await expect.poll(async () => (await fetch(`${product.url}/metrics`)).text(), PATIENT).toContain('"oncall"} 0');
  receiver.status = 503;
  const status = { ...waiting('CrashLoopBackOff'), ...lastExit('Error', 1, before(1), 5) };
  await create(server, [
    pod('keda', 'operator-5d-a', { startedAt: before(5), owner: 'ReplicaSet/operator-5d', status }),
  ]);
  await record('failed', 1, 'e17d8b4');
  const alertOfLive = () =>
    receiver.requests.find(({ json }) => json.cluster === LIVE && json.event === 'failed')?.json;
  await expect.poll(alertOfLive, PATIENT).toBeDefined();
  const { runId } = alertOfLive();
  const report = async () => (await fetch(`${product.url}/api/v1/export/runs/${runId}.md`)).text();
  await expect.poll(report, PATIENT).toContain('keeps crashing');
  const { takenAt, causes } = await getJson(product, `diagnosis?cluster=${LIVE}&module=keda`);
  expect(await product.stop()).toBe(0);
  writeFileSync(join(out, 'archive.sqlite.gz'), gzipSync(readFileSync(join(data, 'archive.sqlite')), { level: 9 }));
  return { runId, takenAt, causes };
}

/** What the release itself makes of the archive, with GitHub out of reach and no other source. */
async function readBack(diagnosis) {
  Object.assign(receiver, { status: 200, requests: [] });
  github.interfere = () => ({ status: 503 });
  const product = await serve([...unpackArchive(out, join(cluster.dir, 'copy'), SAMPLE_NOW), ...withGitHub]);
  await expect.poll(async () => (await fetch(`${product.url}/metrics`)).text(), PATIENT).toContain('"oncall"} 0');
  const answers = await answersFrom(product, PAST);
  const report = await (await fetch(`${product.url}/api/v1/export/runs/${diagnosis.runId}.md`)).text();
  await product.stop();
  const kept = { now: SAMPLE_NOW, past: PAST, answers, diagnosis, report, alerts: receiver.accepted() };
  writeFileSync(join(out, 'answers.json.gz'), gzipSync(JSON.stringify(kept).replaceAll(product.url, ''), { level: 9 }));
}

try {
  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, 'offers.json'), JSON.stringify(await offersOf(root, cluster.dir), null, 2));
  await readBack(await writeArchive());
} finally {
  await Promise.all([cluster.stop(), receiver.stop(), github.close()]);
}
process.exit();
