import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { roleArn, ssoProfile } from './harness/aws-files';
import { AwsStandIn } from './harness/aws-stand-in';
import { hasKubernetes, startClusters, type Clusters } from './harness/clusters';
import { writeKubeconfig } from './harness/kubeconfig';
import { runCli, startProduct } from './harness/product';

let aws: AwsStandIn, clusters: Clusters, home: string, env: Record<string, string>;

test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');
test.describe.configure({ timeout: 300_000 });

test.beforeAll(async () => {
  aws = await AwsStandIn.start();
  home = mkdtempSync(join(tmpdir(), 'deploy-audit-eks-'));
  // With nothing on PATH, no AWS CLI can stand in for the product's own signing.
  env = { HOME: home, PATH: home, AWS_ENDPOINT_URL: aws.url, AWS_CONFIG_FILE: join(home, 'config') };
  clusters = await startClusters(['ci-prod'], aws.apiServerFlags(home, 'ci-prod'));
  await clusters.servers[0].record({ name: 'arc', status: 'completed', commit: 'aaaa111' });
});

test.afterAll(async () => {
  await clusters?.stop();
  await aws.close();
  rmSync(home, { recursive: true });
});

test('an expired SSO session names its command, and the page recovers after the login @slow', async ({ page }) => {
  writeFileSync(env.AWS_CONFIG_FILE, ssoProfile('ci'));
  aws.ssoLogin(home, 'corp', -60);
  const args = ['--region', 'us-east-2', 'eks', 'get-token', '--cluster-name', 'ci-prod', '--output', 'json'];
  const user = { exec: { command: 'aws', args, env: [{ name: 'AWS_PROFILE', value: 'ci' }] } };
  const kubeconfig = writeKubeconfig(join(home, 'kubeconfig'), [{ ...clusters.servers[0].context(), user }]);
  const product = await startProduct(['--all-contexts', '--kubeconfig', kubeconfig], env);
  try {
    await page.goto(product.url);
    await expect(page.getByRole('main')).toContainText('aws sso login --profile ci');
    aws.ssoLogin(home, 'corp');
    await expect(page.getByRole('table')).toContainText('aaaa111', { timeout: 120_000 });
    await expect(page.getByRole('main')).not.toContainText('aws sso login');
  } finally {
    await product.stop();
  }
});

test("a hosted dashboard needs only its pod's web identity and an aws block @slow", async () => {
  const [server] = clusters.servers;
  aws.clusters.set('ci-prod', { endpoint: server.url, ca: server.ca });
  aws.sessions.add('pod-token');
  aws.calls.length = 0;
  writeFileSync(join(home, 'token'), 'pod-token');
  const file = join(home, 'clusters.yaml');
  writeFileSync(file, `clusters:\n  ci-prod: { region: us-east-2, aws: { role: "${roleArn('reader')}" } }`);
  const pod = { AWS_WEB_IDENTITY_TOKEN_FILE: join(home, 'token'), AWS_ROLE_ARN: roleArn('pod') };
  const { stdout, stderr } = await runCli(['status', '--json', '--clusters', file], { ...env, ...pod });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).cells).toContainEqual(expect.objectContaining({ module: 'arc', state: 'ok' }));
  expect(aws.calls).toEqual([
    'AssumeRoleWithWebIdentity by web identity',
    'AssumeRole by pod',
    'DescribeCluster by reader',
  ]);
});
