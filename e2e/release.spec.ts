// The two promises: what a release offered stays on offer, and an archive that it wrote opens whole.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { saveDump } from './harness/dump-text';
import { startGitHub } from './harness/github-stand-in';
import { projectRoot, runCli } from './harness/product';
import { startReceiver } from './harness/receiver';
import { settingsFlag } from './harness/settings-file';
import { test, type Workspace } from './harness/workspace';
import { FORK } from './release/ci-story';
import { answersFrom, folderOf, RELEASES, unpackArchive } from './release/kept-archive';
import { lostFrom, type Offers, offersOf } from './release/offers';

/** With a dump, a cluster is never contacted, whatever its keys say. */
const dumpsIn = (workspace: Workspace) =>
  saveDump(workspace.path('dumps'), 'prod', [{ module: 'arc', commit: 'aaa1111', at: '2026-01-01T00:00:00Z' }]);

const pinnedBy = (release: string): Record<string, Offers> =>
  JSON.parse(readFileSync(join(folderOf(release), 'offers.json'), 'utf8'));

/**
 * Without what has been put right since: a fork's word on one cluster, whole lines of logs, the drift of buildkit,
 * whose baseline was a side branch, and `by-hand` for the last half hour's runs, which GitHub may not have listed yet.
 */
const comparable = (answers: object) =>
  JSON.parse(JSON.stringify(answers), function (key, value) {
    if (key === 'lines' || (key === 'drift' && this.module === 'buildkit')) return undefined;
    if (key === 'exceptions' && this.startedAt > '2026-03-12T17:30') return undefined;
    return Array.isArray(value) ? value.filter((item) => (item?.cluster ?? item?.id) !== FORK.cluster) : value;
  });

/** What a release answered, with two answers put right that are compared all the same. */
function corrected(answers, release: string) {
  // The first staging cluster was trying a branch then, so the second gives the baseline.
  const swapped = { 'core-staging-aws-uw2 baseline': 'same', 'core-staging-aws-ew1 same': 'baseline' };
  const cells = answers.pastFleet.cells.map((cell) => ({
    ...cell,
    drift: swapped[`${cell.cluster} ${cell.drift}`] ?? cell.drift,
  }));
  // Losing sight of a cluster no longer ends its findings.
  const standing = [
    { cluster: 'live-prod', kind: 'drained', acknowledged: { by: 'dev1', note: 'Looking into it' } },
    { cluster: 'live-prod', kind: 'stale-listeners' },
  ].filter(() => release === '0.2.0');
  return {
    ...answers,
    fleet: { ...answers.fleet, findings: [...answers.fleet.findings, ...standing] },
    pastFleet: { ...answers.pastFleet, cells },
  };
}

test("each release's API, pages, CSV columns, commands, metrics and webhook fields are all still there @slow", async ({
  workspace,
}) => {
  const current = await offersOf(projectRoot, workspace.path());
  for (const release of RELEASES) {
    const pinned = pinnedBy(release);
    expect(Object.keys(pinned)).toEqual(['api', 'pages', 'csv', 'commands', 'metrics', 'webhook']);
    for (const [kind, offers] of Object.entries(pinned)) {
      expect.soft(lostFrom(offers, current[kind]), `lost from ${release}: ${kind}`).toEqual([]);
    }
  }
});

test("each release's variables are still read @slow", async ({ workspace }) => {
  const status = ['status', '--dumps', dumpsIn(workspace)];
  // Were the variable ignored, this would stop at the time, with another message.
  const serve = ['serve', '--now', 'noon'];
  const bad = join(workspace.write('file', ''), 'bad value');
  const data = ['--data', workspace.path('data')];
  await runCli([...status, ...data]);
  const retract = ['retract', 'prod', ...data];
  const readers: Record<string, string[]> = {
    ...Object.fromEntries(['RUN', 'SOURCE', 'READ_FROM', 'READ_TO', 'APPLY'].map((name) => [name, retract])),
    ...Object.fromEntries(['PORT', 'HOST', 'AUTH', 'PUBLIC_URL', 'LOG_LEVEL'].map((name) => [name, serve])),
    KUBECONFIG: ['status', '--all-contexts'],
    DUMPS: ['status'],
    REPO: ['compare', 'prod', 'prod', '--json', ...status.slice(1)],
    HELM: ['diagnose', 'prod', 'arc', ...status.slice(1)],
  };
  const flags = RELEASES.flatMap((release) => Object.keys(pinnedBy(release).commands)).flatMap(
    (name) => /^\S+ \w+ --(?!help$)(.*)/.exec(name)?.[1] ?? [],
  );
  for (const name of new Set(flags.map((flag) => flag.toUpperCase().replaceAll('-', '_')))) {
    const variable = `DEPLOY_AUDIT_${name}`;
    const { stdout, stderr } = await runCli(readers[name] ?? status, { [variable]: name === 'HOST' ? ' ' : bad });
    expect.soft(stdout + stderr, variable).toMatch(new RegExp(`${variable} is |bad value`));
  }
  for (const secret of ['TOKENS', 'SESSION_SECRET', 'OIDC_CLIENT_SECRET'].map((name) => `DEPLOY_AUDIT_${name}`)) {
    const env = { [secret]: 'one', [`${secret}_FILE`]: bad };
    const { stderr } = await runCli(['serve', '--port', '0', '--demo', '--auth', 'proxy'], env);
    expect.soft(stderr).toContain(`Both ${secret} and ${secret}_FILE are set`);
  }
});

for (const release of RELEASES) {
  test(`each setting of ${release} is still known @slow`, async ({ workspace }) => {
    const dumps = dumpsIn(workspace);
    const github = await startGitHub();
    const status = (text: string) =>
      runCli(['status', '--clusters', workspace.write('c.yaml', text), '--dumps', dumps], github.env);
    const settings = readFileSync(join(folderOf(release), 'settings.yaml'), 'utf8').replace(
      'STAND_IN_URL',
      github.settings.apiUrl,
    );
    for (const mode of ['none', 'oidc', 'proxy']) {
      expect(await status(settings.replace('mode: none', `mode: ${mode}`))).toMatchObject({ code: 0, stderr: '' });
    }
    // That says something only as long as an unknown key is refused.
    expect(await status(settings.replace('groupsClaim', 'groupClaim'))).toMatchObject({ code: 2 });
    await github.close();

    // A cluster's unknown keys are the operators' own, so ours show by refusing a value of the wrong shape.
    const inherited = ['region', 'modules', 'environment', 'accessible', 'aws'];
    const files = [
      ...[...inherited, 'cluster_name', 'context', 'aliases'].map((key) => [key, `clusters: {prod: {${key}: [[x]]}}`]),
      ...inherited.map((key) => [key, `{defaults: {${key}: [[x]]}, clusters: {prod: {}}}`]),
    ];
    for (const [key, text] of files) {
      expect
        .soft(await status(text), text)
        .toMatchObject({ code: 2, stderr: expect.stringContaining(`${key} of prod`) });
    }
    expect(await status('clusters: {prod: {aws: {profile: ci, role: "arn:aws:iam::1:role/r"}}}')).toMatchObject({
      code: 0,
    });
  });

  test(`the archive of ${release} opens whole: runs, gaps, an import, a diagnosis and a waiting alert @slow`, async ({
    workspace,
  }) => {
    const kept = JSON.parse(gunzipSync(readFileSync(join(folderOf(release), 'answers.json.gz'))).toString());
    const flags = unpackArchive(folderOf(release), workspace.path('data'), kept.now);
    const { runId, takenAt, causes } = kept.diagnosis;
    const [receiver, github] = await Promise.all([startReceiver(), startGitHub()]);
    // What CI said must come from the archive alone.
    github.interfere = () => ({ status: 503 });
    if (release !== '0.1.0') flags.push(...settingsFlag({ github: github.settings }));
    try {
      // The second start meets what the first made of the file.
      for (const start of ['first start', 'second start']) {
        const product = await workspace.serve(flags, { ONCALL_URL: receiver.url, ...github.env });
        const text = async (path: string) => (await fetch(product.url + path)).text();
        const answers = await answersFrom(product, kept.past);
        expect(comparable(answers), start).toMatchObject(comparable(corrected(kept.answers, release)));
        expect(JSON.stringify(answers), start).not.toContain('madeup');

        const report = await text(`/api/v1/export/runs/${runId}.md`);
        const seenAt = `Seen at ${takenAt.replace('T', ' ').replace('Z', ' UTC')}`;
        for (const fact of [seenAt, causes[0].summary, causes[0].object, ...causes[0].evidence, 'logs operator-5d-a']) {
          expect(report, start).toContain(fact);
        }
        expect(await text(`/runs/${runId}`), start).toContain(causes[0].summary);

        await expect.poll(() => text('/metrics')).toContain('deploy_audit_webhook_waiting_alerts{webhook="oncall"} 0');
        await product.stop();
        const alerts = kept.alerts.map((alert) => ({ ...alert, url: expect.stringContaining(alert.url) }));
        expect(receiver.accepted(), start).toMatchObject(alerts);
      }
    } finally {
      await Promise.all([receiver.stop(), github.close()]);
    }
  });
}
