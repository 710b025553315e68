import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { runnerLog } from '@/lib/adapters/demo/actions/log-text';
import { GitHubSource } from '@/lib/adapters/github/github-source';
import { githubSettings } from '@/lib/adapters/github/settings';
import type { DeployJob } from '@/lib/core/audit-log/deploy-job';
import { type Clusters, hasKubernetes, startClusters } from './harness/clusters';
import { startGitHub } from './harness/github-stand-in';
import { findTool } from './harness/tools';

// The errors in these logs are what the real helm, tofu and just print.
const TOOLS = ['just', 'tofu', 'helm-3', 'helm-4'] as const;
test.skip(!hasKubernetes() || !TOOLS.every(findTool), 'needs kube-apiserver, etcd, just, tofu and helm');
test.describe.configure({ mode: 'serial' });

const SECRET = 'plain words of a passphrase';
const JUSTFILE = `
deploy:
    #!/usr/bin/env bash
    set -e
    printf 'FULL DEPLOYMENT: prod (prod)\\nModules:\\n  - web\\n  - later\\n\\nBase deployment complete.\\n'
    "{{just_executable()}}" deploy-module

deploy-module:
    #!/usr/bin/env bash
    echo '━━━ MODULE: web ━━━'
    eval "$SCRIPT"
`;
const OBJECTS = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ .Release.Name }} }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: web }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: {{ .Release.Name }} }
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - { name: web, image: web, env: [{ name: GREETING, value: {{ .Values.greeting | quote }} }] }
`;

let clusters: Clusters;
const env = () => ({ PATH: process.env.PATH, HOME: clusters.dir, KUBECONFIG: clusters.servers[0].adminKubeconfig });

function write(name: string, text: string): void {
  mkdirSync(dirname(join(clusters.dir, name)), { recursive: true });
  writeFileSync(join(clusters.dir, name), text);
}

/** Runs the script as a module's deploy, has the stand-in serve its output, and reads that as the product does. */
async function deployed(script: string): Promise<DeployJob & { stdout: string }> {
  const options = { cwd: clusters.dir, encoding: 'utf8', env: { ...env(), SCRIPT: script } } as const;
  const { stdout, status } = spawnSync('bash', ['-c', `"${findTool('just')}" deploy 2>&1`], options);
  expect(status, stdout).not.toBe(0);
  const github = await startGitHub();
  const log = runnerLog('just deploy "prod"', [[github.now(), stdout]], `Process completed with exit code ${status}.`);
  github.dispatch({ commit: 'a'.repeat(40) }).deploy('prod', github.now(), { conclusion: 'failure', log });
  const settings = { ...githubSettings.parse(github.settings), repository: github.repository };
  const source = new GitHubSource({
    settings,
    env: { ...env(), ...github.env } as never,
    now: github.now,
    onChange() {},
  });
  await source.readOnce();
  await Promise.all([source.close(), github.close()]);
  const job = source.jobs[0] as DeployJob;
  expect(job.log).toMatchObject({
    plan: ['web', 'later'],
    steps: [{ name: 'base' }, { name: 'web', finishedAt: null }],
  });
  expect(job.error.lines.join('\n')).not.toMatch(/recipe .* failed|\p{Cc}\[|Post job/iu);
  return { ...job, stdout };
}

test.beforeAll(async () => {
  clusters = await startClusters(['prod']);
  write('justfile', JUSTFILE);
  write('chart/Chart.yaml', 'apiVersion: v2\nname: web\nversion: 1.0.0\n');
  write('chart/values.yaml', 'greeting: hello\n');
  write('chart/templates/objects.yaml', OBJECTS);
});
test.afterAll(() => clusters?.stop());

for (const release of ['helm-3', 'helm-4'] as const) {
  test(`the errors of ${release} are told apart, and a rejected object's values are left out @slow`, async () => {
    const upgrade = `"${findTool(release)}" upgrade --install ${release} chart`;
    const timedOut = await deployed(`${upgrade} --wait --timeout 1s`);
    expect(timedOut.error).toMatchObject({ kind: 'helm-timeout', release });
    expect((await deployed(`${upgrade} --wait --timeout 1s`)).error.kind).toBe('helm-timeout');

    // An error that a retry got over is no cause.
    const retried = `${upgrade} --wait --timeout 1s; echo '  Helm upgrade attempt 1/3 failed, retrying in 30s...'; ${upgrade}`;
    expect((await deployed(`${retried}; echo 'no space left'; exit 1`)).error.kind).toBe('other');

    const { error, stdout } = await deployed(`${upgrade} --set greeting='${SECRET}'`);
    expect(stdout).toContain(SECRET);
    expect(error.kind).toBe('helm-rejected');
    expect(error.lines.join()).toContain('field is immutable');
    expect(error.lines.join()).not.toContain(SECRET);

    const isPending = `"${findTool(release)}" status ${release} | grep -q pending-upgrade`;
    const killed = `${upgrade} --wait --timeout 60s & until ${isPending}; do sleep 0.1; done; kill -9 $!`;
    expect((await deployed(`${killed}; ${upgrade}`)).error.kind).toBe('helm-pending');
  });
}

test("tofu's own error is quoted, and a held lock gives its id and holder @slow", async () => {
  const tofu = findTool('tofu');
  const plan = (folder: string) => `cd ${folder}; "${tofu}" plan || { echo '  Tofu plan failed.'; exit 1; }`;
  write('wrong/main.tf', 'output "size" {\n  value = var.node_count\n}\n');
  const { error } = await deployed(plan('wrong'));
  expect(error.kind).toBe('tofu');
  expect(error.lines[0]).toBe('Error: Reference to undeclared input variable');

  write('locked/main.tf', 'resource "terraform_data" "one" {}\n');
  // It holds the lock while it waits for a "yes".
  const holder = spawn(tofu, ['apply'], { cwd: join(clusters.dir, 'locked'), env: env() as never });
  try {
    await expect.poll(() => existsSync(join(clusters.dir, 'locked/.terraform.tfstate.lock.info'))).toBe(true);
    expect((await deployed(plan('locked'))).error).toMatchObject({
      kind: 'state-lock',
      lock: { id: expect.stringMatching(/^[\da-f-]{36}$/), who: expect.stringContaining('@') },
    });
  } finally {
    holder.kill('SIGKILL');
  }
});
