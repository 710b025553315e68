import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { attemptInQuestion } from '@/lib/core/audit-log/run';
import { aboutRun, runRow } from '@/lib/core/display/run-row';
import { markdownOf } from '@/lib/core/document/markdown';
import { blocksOutline } from '@/lib/core/document/outline';
import { plainText } from '@/lib/core/document/rich-text';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { runAnswer } from './api';
import { shippedSection, suspectsSection } from './changes';

async function setUp({ tracked = true } = {}) {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const first = repository.commit('Begin', { 'clusters.yaml': clustersYaml() });
  repository.commit('Spread the pods', { 'modules/keda/values.yaml': 'a', 'modules/buildkit/values.yaml': 'a' });
  repository.commit('Log more', { 'clusters.yaml': clustersYaml({ prodLog: 'debug' }) });
  const last = repository.commit('Tidy the docs', { 'docs/a.md': 'a' });
  const fleet = await fleetOf(tracked ? repository.clustersFile : repository.untrackedClustersFile());
  const { dashboard } = fleet;
  async function newest() {
    const moment = dashboard.store.moment();
    const [run] = moment.runs({ limit: 1 }).runs;
    const params = new URLSearchParams({ id: run.id });
    const body = await runAnswer(dashboard, params);
    const context = { run, attempt: attemptInQuestion(run), moment, repository: dashboard.repository };
    const sections = await whenAnswered(dashboard.repository, () => [
      shippedSection(context),
      suspectsSection(context),
    ]);
    const text = (title) => markdownOf(blocksOutline(sections.filter((one) => one?.title === title)));
    return { body, text, row: plainText(aboutRun(runRow(run, moment, dashboard.repository))) };
  }
  return { fleet, first, last, newest };
}

it('names every commit and key that a run shipped, and lets the other modules recede', async () => {
  const { fleet, first, last, newest } = await setUp();
  fleet.deployAll('prod-a', first);
  expect((await newest()).body).toMatchObject({ shipped: [], notCompared: { length: 6 } });
  fleet.deployAll('prod-a', last);
  const { body, text, row } = await newest();
  expect(body.shipped).toMatchObject([
    { module: 'arc', from: first, commits: [{ subject: 'Log more' }], keys: [{ key: 'arc.log_level' }] },
    { module: 'keda', commits: [{ subject: 'Spread the pods' }] },
    { module: 'buildkit', commits: [{ subject: 'Spread the pods' }] },
  ]);
  expect(row).toBe('arc, keda and buildkit: Log more; Spread the pods');
  const story = text('What it shipped');
  expect(story).toContain('It changed **arc, keda and buildkit**, with two commits.');
  expect(story).toContain('Spread the pods · dev-a · in keda and buildkit');
  expect(story).toContain('`arc.log_level`: `info` → `debug`');
  expect(story).toContain('Deployed again, unchanged: base, arc-runners, arc-runners-h100.');
  expect(story).not.toContain('Tidy');
});

it('tells a rollback, and keeps a failed step apart from the others', async () => {
  const { fleet, first, last, newest } = await setUp();
  fleet.deployAll('prod-a', last);
  fleet.deployAll('prod-a', first, { at: 'keda', status: 'failed' });
  const { text, row } = await newest();
  expect(row).toBe('arc and keda: undid Log more; undid Spread the pods');
  expect(text('What it shipped')).toContain('Its other steps changed **arc**, undoing one commit.');
  expect(text('Suspect commits')).toMatch(/Undid.*Spread the pods/);
});

it('counts a new runner image, though no input changed', async () => {
  const { fleet, first, last, newest } = await setUp();
  fleet.lock('prod-a', [
    [last, '2.2.0'],
    [first, '2.1.0'],
  ]);
  for (const commit of [first, last]) fleet.deploy('prod-a', 'arc-runners', commit);
  const { text, row } = await newest();
  expect(row).toBe('runner image 2.2.0');
  expect(text('What it shipped')).toContain('Runner image: `2.1.0` → `2.2.0`');
});

it('says what it needs when there is no repository', async () => {
  const { fleet, first, last, newest } = await setUp({ tracked: false });
  for (const commit of [first, last]) fleet.deploy('prod-a', 'arc', commit);
  const { body, text } = await newest();
  expect(body).toMatchObject({ shipped: null, notCompared: ['arc'] });
  expect(text('What it shipped')).toMatch(/can't tell what changed in arc.*--repo/s);
});
