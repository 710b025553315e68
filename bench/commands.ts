import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { keysAsEnvironment } from '@/e2e/harness/aws-files';
import { AwsStandIn } from '@/e2e/harness/aws-stand-in';
import { startFaultProxy } from '@/e2e/harness/fault-proxy';
import { writeKubeconfig } from '@/e2e/harness/kubeconfig';
import { runCli } from '@/e2e/harness/product';
import { BUILT, connectTools, LOGIN, TOKEN } from '@/e2e/harness/questions';
import { SAMPLE_NOW } from '@/e2e/harness/sample-fleet';
import { settingsFlag } from '@/e2e/harness/settings-file';
import { findTool } from '@/e2e/harness/tools';
import { kubectlGet } from './against-kubectl';
import { type Figure, median, ms, need, rounded, timed } from './measure';
import type { Stage } from './stage';

const CLUSTER = 'core-prod-aws-ec1';
const ONE_VERSION = ['status', '--cluster', CLUSTER, '--module', 'keda'];
const ROUNDS = 7;

const sizeFigure = (work: string, text: string, most: number): Figure => ({
  work,
  measured: `${rounded(Buffer.byteLength(text) / 1000)} kB`,
  target: `${most / 1000} kB`,
  met: Buffer.byteLength(text) <= most,
});

/** A clone whose newest commit, of pull request 812, changes a module that every cluster has. */
function cloneWith(clustersFile: string, folder: string): string {
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.org', ...args], { cwd: folder });
  git('init', '--initial-branch=main');
  cpSync(clustersFile, join(folder, 'clusters.yaml'));
  mkdirSync(join(folder, 'modules/keda'), { recursive: true });
  for (const subject of ['Start', 'Fix keda (#812)']) {
    writeFileSync(join(folder, 'modules/keda/values.yaml'), subject);
    git('add', '.');
    git('commit', '--no-gpg-sign', '--message', subject);
  }
  return join(folder, 'clusters.yaml');
}

export async function benchCommands(stage: Stage): Promise<Figure[]> {
  const [kubectl, command] = [need(findTool('kubectl'), 'kubectl'), need(findTool('aws'), 'the AWS CLI')];
  const aws = await AwsStandIn.start();
  stage.onClose(aws.close);
  const fleet = await stage.sampleFleet(aws.apiServerFlags(stage.folder(), 'bench'));
  const args = ['--region', 'us-east-1', 'eks', 'get-token', '--cluster-name', 'bench', '--output', 'json'];
  const user = { exec: { apiVersion: 'client.authentication.k8s.io/v1beta1', command, args } };
  const contexts = fleet.servers.map((server) => ({ ...server.context(), user }));
  const kubeconfig = writeKubeconfig(join(fleet.dir, 'with-aws'), contexts);
  const keys = keysAsEnvironment(aws.issueKeys('reader'));
  const sources = ['--clusters', cloneWith(fleet.clustersFile, stage.folder()), '--now', SAMPLE_NOW];
  const { url } = await stage.serve('commands', [...sources, ...settingsFlag(LOGIN), '--kubeconfig', kubeconfig], {
    env: { ...keys, DEPLOY_AUDIT_TOKENS: TOKEN },
  });
  const env = { DEPLOY_AUDIT_SERVER: url, DEPLOY_AUDIT_TOKEN: TOKEN };
  const ask = async (line: string[]) => {
    const { code, stdout, stderr } = await runCli(line, env);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const { failures, clusters } = JSON.parse(await ask(['status', '--json']));
  assert.equal(clusters.filter(({ access }) => access === 'live').length, fleet.servers.length);

  const questions: [string, string[], number][] = [
    ["One module's version on one cluster", ONE_VERSION, 1000],
    ['The same as JSON', [...ONE_VERSION, '--json'], 4000],
    ['Does prod match staging', ['status', '--differences'], 4000],
    ['Who deployed last', ['history'], 4000],
    ['Why did it fail', ['run', failures[0].runId], 4000],
    ['Is anything stuck', ['failures'], 4000],
    ['What changed before T', ['changes', '--at', '1h ago'], 4000],
    ['Where is my pull request', ['where', '812'], 4000],
  ];
  const figures: Figure[] = [];
  for (const [work, line, most] of questions) figures.push(sizeFigure(work, await ask(line), most));

  // The two sides take turns, so that both meet the same load. The first round only warms up.
  const options = { env: { ...process.env, HOME: fleet.dir, ...keys }, maxBuffer: Infinity };
  const [theirs, ours] = [[], questions.map(() => [])];
  for (let round = 0; round <= ROUNDS; round++) {
    theirs.push(await timed(() => promisify(execFile)(kubectl, kubectlGet(kubeconfig, CLUSTER, fleet.dir), options)));
    for (const [n, [, line]] of questions.entries()) ours[n].push(await timed(() => ask(line)));
  }
  const [slow, fast] = [median(theirs.slice(1)), Math.max(...ours.map((times) => median(times.slice(1))))];
  figures.push({
    work: 'The slowest of these with `--server`, against one `kubectl get` with `aws eks get-token`',
    measured: `${rounded(slow / fast)} times: ${ms(fast)} to ${ms(slow)}`,
    target: '3 times',
    met: slow / fast >= 3,
  });

  const proxies = await Promise.all(fleet.servers.map(startFaultProxy));
  stage.onClose(() => Promise.all(proxies.map((proxy) => proxy.close())));
  const watched = fleet.servers.map((server, n) => server.context('reader', proxies[n].url));
  const alone = await runCli([
    ...ONE_VERSION,
    ...sources,
    '--kubeconfig',
    writeKubeconfig(join(fleet.dir, 'watched'), watched),
  ]);
  assert.match(alone.stdout, /last good version/);
  const contacted = proxies.filter(({ seen }) => seen.length).length;
  figures.push({
    work: "One prod cluster's module with no server: clusters contacted",
    measured: `${contacted} of ${proxies.length}`,
    target: '2: it and its baseline',
    met: contacted <= 2,
  });

  const client = await connectTools(BUILT, [], env);
  stage.onClose(() => client.close());
  return [...figures, sizeFigure("MCP's list of tools", JSON.stringify(await client.listTools()), 12_000)];
}
