import { expect, type Page } from '@playwright/test';
import { marked } from 'marked';
import { stringify } from 'yaml';
import { sizeOf } from '@/lib/adapters/canvas/picture.fixture';
import { lastExit, pod, waiting } from '@/lib/adapters/demo/kube-objects';
import { TestRepository } from '@/lib/adapters/git/repository.fixture';
import { hasKubernetes, startClusters } from './harness/clusters';
import { startReceiver } from './harness/receiver';
import { choose, clipboard, told } from './harness/share-menu';
import { create, createNamespaces, grantRole, minutesAgo } from './harness/workloads';
import { test } from './harness/workspace';

test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');
test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

const ago = (seconds: number) => new Date(Date.now() - seconds * 1000);
const heading = (page: Page) => page.getByRole('heading', { level: 1 });

/** How many pixels of the copied picture have the pages' red, which is for failure alone. */
function redPixels(page: Page) {
  return page.evaluate(async () => {
    const picture = await createImageBitmap(await (await navigator.clipboard.read())[0].getType('image/png'));
    const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
    context.drawImage(picture, 0, 0);
    const { data } = context.getImageData(0, 0, picture.width, picture.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff2a1fbb).length;
  });
}

test('a failure on a real cluster goes through the webhook and its link into an incident doc', async ({
  page,
  workspace,
}) => {
  const [clusters, receiver, repository] = [
    await startClusters(['ci-prod']),
    await startReceiver(),
    new TestRepository(),
  ];
  try {
    const [server] = clusters.servers;
    const fleet = stringify({ clusters: { 'ci-prod': { modules: ['arc', 'monitoring', 'logging'] } } });
    const good = repository.commit('Begin', { 'clusters.yaml': fleet, 'modules/monitoring/values.yaml': 'days: 7' });
    const suspect = repository.commit('Keep *all* metrics, for @oncall (#42)', {
      'modules/monitoring/values.yaml': 'days: 900',
    });
    const bad = repository.commit('Tidy the logging values', { 'modules/logging/values.yaml': 'a: 1' });
    repository.git('remote', 'add', 'origin', 'https://forge.example.com/org/infra.git');
    await createNamespaces(server);
    await grantRole(server, 'diagnosis');
    await server.record({ name: 'monitoring', status: 'completed', at: ago(90_000), duration: 60, commit: good });
    const hooks = workspace.write(
      'hooks.yaml',
      stringify({ dashboard: { webhooks: [{ name: 'oncall', urlEnv: 'HOOK' }] } }),
    );
    const product = await workspace.serve(
      ['--clusters', repository.clustersFile, '--clusters', hooks, '--kubeconfig', clusters.kubeconfig],
      { HOOK: receiver.url },
    );

    const status = { ...waiting('CrashLoopBackOff'), ...lastExit('OOMKilled', 137, minutesAgo(1), 4) };
    await create(server, [
      pod('monitoring', 'prometheus-5d-a', { startedAt: minutesAgo(2), owner: 'ReplicaSet/prometheus-5d', status }),
    ]);
    await server.record({ name: 'deploy-base', status: 'completed', at: ago(200), duration: 100, commit: bad });
    await server.record({ name: 'arc', status: 'completed', at: ago(140), duration: 58, commit: bad });
    await server.record({ name: 'monitoring', status: 'started', at: ago(138), commit: bad });
    await server.record({ name: 'monitoring', status: 'failed', at: ago(2), duration: 136, commit: bad });
    await server.record({ name: 'deploy', status: 'failed', duration: 304, commit: bad });
    await expect.poll(() => receiver.accepted().length).toBe(1);

    await page.goto(receiver.accepted()[0].url);
    await expect(heading(page)).toHaveText('monitoring failed on ci-prod.');
    await choose(page, 'Copy for an incident doc');
    await expect(told(page)).toContainText('It pastes as Markdown');
    const markdown = (await clipboard(page, 'text/plain')).toString();
    const [before, after] = [good.slice(0, 7), bad.slice(0, 7)];
    const part = (title: string) => markdown.split('\n### ').find((text) => text.startsWith(title));
    expect(markdown).toMatch(/^## monitoring failed on ci-prod\.\n/);
    expect(part('What runs there')).toMatch(new RegExp(`still open.*Last good:.*${before}`, 's'));
    expect(part('The run')).toMatch(new RegExp(`Commit:.*${after}`));
    expect(part('Steps')).toMatch(
      /\| \[monitoring\]\(\S+\) \| failed \| \d\d:\d\d:\d\d \| 2m1\ds usually 1m \| was `\w{7}` \|\n/,
    );
    expect(part('Steps')).toMatch(/\| \[logging\]\(\S+\) \| never reached \|/);
    expect(part('Suspect commits')).toContain(
      `\`${suspect.slice(0, 7)}\`](https://forge.example.com/org/infra/commit/${suspect}`,
    );
    expect(part('Suspect commits')).toContain('Keep \\*all\\* metrics, for `@oncall` (`#42`)');
    expect(part('Suspect commits')).not.toContain('Tidy');
    expect(part('Why it failed')).toMatch(/prometheus.*memory/s);
    expect(part('Links')).toContain(`(${product.url}/runs/`);

    const doc = await page.context().newPage();
    await doc.setContent('<div contenteditable>&nbsp;</div>');
    await doc.locator('div').click();
    await doc.keyboard.press('ControlOrMeta+v');
    await expect(doc.getByRole('row', { name: /monitoring failed/ })).toBeVisible();
    await expect(doc.getByText('Keep *all* metrics, for @oncall (#42)')).toBeVisible();
    const frozen = await doc.getByRole('link', { name: /^OSDC Deploy Audit: / }).getAttribute('href');
    expect(marked.parse(markdown)).toContain(`href="${frozen}"`);
    await doc.close();

    await choose(page, 'Copy picture');
    await expect(told(page)).toHaveText('Copied the picture.');
    expect(sizeOf(await clipboard(page, 'image/png')).width).toBeGreaterThan(2000);
    expect(await redPixels(page)).toBeGreaterThan(2000);

    // The fix comes a second after anything that was copied, and the doc's link doesn't show it.
    await expect.poll(() => Date.now() - Date.parse(new URL(frozen).searchParams.get('at'))).toBeGreaterThan(2000);
    await server.record({ name: 'monitoring', status: 'completed', duration: 0, commit: bad });
    await expect(page.getByRole('main')).toContainText(/fixed/i);
    await page.goto(frozen);
    await expect(page.getByRole('main')).toContainText('This failure is still open.');
  } finally {
    repository.remove();
    await Promise.all([clusters.stop(), receiver.stop()]);
  }
});
