import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { keysAsEnvironment } from '@/e2e/harness/aws-files';
import { AwsStandIn } from '@/e2e/harness/aws-stand-in';
import { writeKubeconfig } from '@/e2e/harness/kubeconfig';
import { runCli } from '@/e2e/harness/product';
import { findTool } from '@/e2e/harness/tools';
import { AUDIT_NAMESPACE, AUDIT_SELECTOR } from '@/lib/core/audit-log/source';
import { type Figure, get, median, ms, need, rounded, timed } from './measure';
import type { Stage } from './stage';

export function kubectlGet(kubeconfig: string, context: string, cacheDir: string): string[] {
  const where = ['--kubeconfig', kubeconfig, '--context', context, '--cache-dir', cacheDir];
  return [...where, 'get', 'cm', '-n', AUDIT_NAMESPACE, '-l', AUDIT_SELECTOR, '-o', 'json'];
}

/** What an operator does today: one cluster after another. */
async function kubectlInTurn({ servers, dir, kubeconfig }, env = {}): Promise<void> {
  const options = { env: { ...process.env, HOME: dir, ...env }, maxBuffer: Infinity };
  for (const { name } of servers) {
    await promisify(execFile)(need(findTool('kubectl'), 'kubectl'), kubectlGet(kubeconfig, name, dir), options);
  }
}

/** The two sides take turns, so that both meet the same load. The first round only warms up. */
async function race(work: string, times: number, { rounds, perRound }, theirs, ours): Promise<Figure> {
  const [slow, fast] = [[], []];
  for (let round = 0; round <= rounds; round++) {
    slow.push(await timed(theirs));
    for (let n = 0; n < perRound; n++) fast.push(await timed(ours));
  }
  const [kubectl, dashboard] = [median(slow.slice(1)), median(fast.slice(perRound))];
  const measured = `${rounded(kubectl / dashboard)} times: ${ms(dashboard)} to ${ms(kubectl)}`;
  return { work, measured, target: `${times} times`, met: kubectl / dashboard >= times };
}

function assertAllLive(fleet, count: number): void {
  assert.equal(fleet.clusters.filter(({ access }) => access === 'live').length, count, 'Every cluster must be read.');
}

export async function benchKubectl(stage: Stage): Promise<Figure[]> {
  const fleet = await stage.sampleFleet();
  const { url } = await stage.serve('sample', ['--clusters', fleet.clustersFile, '--kubeconfig', fleet.kubeconfig]);
  assertAllLive((await get(`${url}/api/v1/fleet`)).json(), fleet.servers.length);
  const against = (work: string, times: number, path: string) =>
    race(
      `Six clusters: ${work}`,
      times,
      { rounds: 7, perRound: 30 },
      () => kubectlInTurn(fleet),
      () => get(url + path),
    );
  return [await against('`/api/v1/fleet`', 75, '/api/v1/fleet'), await against('the matrix page', 20, '/')];
}

export async function benchStatus(stage: Stage): Promise<Figure[]> {
  const command = need(findTool('aws'), 'the AWS CLI');
  const aws = await AwsStandIn.start();
  stage.onClose(aws.close);
  const fleet = await stage.sampleFleet(aws.apiServerFlags(stage.folder(), 'bench'));
  const args = ['--region', 'us-east-1', 'eks', 'get-token', '--cluster-name', 'bench', '--output', 'json'];
  const user = { exec: { apiVersion: 'client.authentication.k8s.io/v1beta1', command, args } };
  const contexts = fleet.servers.map((server) => ({ ...server.context(), user }));
  const kubeconfig = writeKubeconfig(join(fleet.dir, 'with-aws'), contexts);
  const env = keysAsEnvironment(aws.issueKeys('reader'));
  const status = (...flags: string[]) =>
    runCli(['status', '--clusters', fleet.clustersFile, '--kubeconfig', kubeconfig, ...flags], env);
  assertAllLive(JSON.parse((await status('--json')).stdout), fleet.servers.length);
  const work = 'Six clusters with `aws eks get-token`: a cold `deploy-audit status`, against `kubectl`';
  const theirs = () => kubectlInTurn({ ...fleet, kubeconfig }, env);
  return [await race(work, 4, { rounds: 3, perRound: 2 }, theirs, async () => assert.equal((await status()).code, 0))];
}
