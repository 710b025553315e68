import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { keysAsProfile, roleArn, ssoProfile } from '@/e2e/harness/aws-files';
import { AwsStandIn } from '@/e2e/harness/aws-stand-in';
import { hasKubernetes, startClusters } from '@/e2e/harness/clusters';
import { freePort } from '@/e2e/harness/daemon';
import { clientFor, eventually, plugin, printCredential, watching } from '@/lib/adapters/kube/kube.fixture';
import { listRecords } from '@/lib/adapters/kube/records';
import { awsHome } from './aws.fixture';

// Each test has a profile of its own, since keys are kept per login for the life of a process.
describe.skipIf(!hasKubernetes())('a real API server that takes EKS tokens', () => {
  let aws, clusters, server, dir;
  beforeAll(async () => {
    aws = await AwsStandIn.start();
    dir = mkdtempSync(join(tmpdir(), 'deploy-audit-aws-'));
    clusters = await startClusters(['ci'], aws.apiServerFlags(dir, 'ci'));
    [server] = clusters.servers;
    await server.putConfigMap('a', {});
  });
  afterAll(async () => {
    await clusters?.stop();
    await aws.close();
    rmSync(dir, { recursive: true });
  });

  function byContext(home, profile, cli = 'touch cli-ran; exit 127') {
    const args = ['--region', 'us-east-2', 'eks', 'get-token', '--cluster-name', 'ci', '--output', 'json'];
    const exec = { ...plugin(home, cli, 'aws'), args, env: [{ name: 'AWS_PROFILE', value: profile }] };
    return clientFor({ ...server.context(), user: { exec } });
  }

  function byAwsBlock(profile, role = null) {
    const spec = { id: 'prod', clusterName: 'ci', region: 'us-east-2', aws: { profile, role } };
    return clientFor({ ...server.context(), name: 'unrelated' }, spec);
  }

  it('is read without running the AWS CLI', async () => {
    const home = awsHome(aws, { credentials: keysAsProfile('plain', aws.issueKeys('reader')) });
    expect(await listRecords(await byContext(home, 'plain'))).toEqual([
      { name: 'a', data: {}, storedAt: expect.any(Number) },
    ]);
    expect(existsSync(join(home, 'cli-ran'))).toBe(false);
  });

  it('comes back after `aws sso login`, with no restart', async () => {
    const home = awsHome(aws, { config: ssoProfile('sso') });
    aws.ssoLogin(home, 'corp', -60);
    const seen = watching(await byContext(home, 'sso'));
    await eventually(() => seen.reason).toMatch(/aws sso login --profile sso/);
    aws.ssoLogin(home, 'corp');
    await eventually(() => seen.history).toEqual(['unauthorized', 'live']);
  });

  it('takes up rewritten keys as soon as the old ones are refused', async () => {
    const old = aws.issueKeys('reader');
    const home = awsHome(aws, { credentials: keysAsProfile('rotated', old) });
    const client = await byContext(home, 'rotated');
    expect(await listRecords(client)).toHaveLength(1);
    aws.revoke(old);
    writeFileSync(join(home, 'credentials'), keysAsProfile('rotated', aws.issueKeys('nobody')));
    // The API server remembers a good token for ten seconds.
    await eventually(async () => {
      const { status } = await listRecords(client);
      return status;
    }).toBe(403);
  });

  it('asks the AWS CLI where the SDK has no way in', async () => {
    const config = `[profile mfa]\nrole_arn = ${roleArn('reader')}\nsource_profile = me\nmfa_serial = 1234`;
    const home = awsHome(aws, { config, credentials: keysAsProfile('me', aws.issueKeys('oncall')) });
    expect(
      await listRecords(await byContext(home, 'mfa', printCredential({ token: server.tokens.reader }))),
    ).toHaveLength(1);
  });

  it('is found by DescribeCluster alone, and again after it was deleted and recreated', async () => {
    awsHome(aws, { credentials: keysAsProfile('hosted', aws.issueKeys('pod')) });
    aws.clusters.set('ci', { endpoint: `https://127.0.0.1:${await freePort()}`, ca: server.ca });
    const seen = watching(await byAwsBlock('hosted', roleArn('reader')));
    await eventually(() => seen.reason).toMatch(/connection was refused/);
    aws.clusters.clear();
    await eventually(() => seen.reason).toMatch(/EKS has no cluster ci in us-east-2/);
    aws.clusters.set('ci', { endpoint: server.url, ca: server.ca });
    await eventually(() => [...seen.view.keys()]).toEqual(['a']);
    expect(new Set(aws.calls)).toEqual(new Set(['AssumeRole by pod', 'DescribeCluster by reader']));
  });

  it('names the IAM action that is missing', async () => {
    awsHome(aws, { credentials: keysAsProfile('denied', aws.issueKeys('intern')) });
    aws.denied.add('intern');
    expect(await listRecords(await byAwsBlock('denied'))).toMatchObject({
      access: 'unauthorized',
      reason: expect.stringContaining('Allow eks:DescribeCluster on ci for AWS profile denied'),
    });
  });
});
