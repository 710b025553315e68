import { expect, it, onTestFinished, vi } from 'vitest';
import { open } from '@/lib/adapters/archive/archive.fixture';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { emptyLog, fullDeploy, momentOfLog, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { problemsOf, subjectOfProblem } from '@/lib/core/fleet/acknowledged';
import { isoTime } from '@/lib/core/time/time';
import { Acknowledgements } from './acknowledgements';
import { acknowledge, undo } from './api';
import { acknowledgeFeature } from './feature';

function stage(events, archive = null) {
  const log = emptyLog();
  const world = { now: 9000, jobs: [], findings: [], allowAcknowledge: true };
  const acknowledgements = new Acknowledgements(archive, () => world);
  const moment = (at?) =>
    momentOfLog(log, {
      ...{ now: world.now, at, ci: ciOf(world.jobs, world.now), acknowledgements: acknowledgements.reader() },
      findingRules: [
        { kind: 'drained', check: ({ id }) => ({ finding: (id === 'staging' && world.findings[0]) || null }) },
      ],
    });
  const needs = { store: { moment, changed: () => {} }, acknowledgements };
  const problems = (at?) => problemsOf(moment(at).state('staging'));
  const params = (more) => new URLSearchParams({ id: 'staging', subject: subjectOfProblem(problems()[0]), ...more });
  log.add('staging', events);
  return {
    world,
    needs,
    write: (more) => log.add('staging', more),
    notes: (at?) => problems(at).map(({ acknowledged }) => acknowledged?.note),
    ack: (note = 'later', more = {}, viewer = null) =>
      acknowledge(needs, params(more), { body: [Buffer.from(note)], viewer }),
    undo: () => undo(needs, params({})),
  };
}

const FAILED = step('arc', 100, 'failed');
const finding = (more) => ({
  kind: 'drained',
  cluster: 'staging',
  message: 'm',
  urgent: true,
  modules: ['arc'],
  at: T0,
  ...more,
});

it('it holds from when it was made until it was undone, and the past remembers', async () => {
  const { world, ack, undo, notes } = stage(FAILED);
  await ack();
  world.now = 9500;
  undo();
  expect([8999, 9000, 9499, undefined].map((at) => notes(at)[0])).toEqual([undefined, 'later', 'later', undefined]);
  await ack('again');
  expect(notes()).toEqual(['again']);
});

it('a failure comes back when its retry fails, and not when a late record renames its run', async () => {
  const { world, write, ack, notes } = stage([]);
  world.jobs = [deployJob(1000, { ends: ['arc', 'failure'] })];
  await ack();
  write(fullDeploy(1000, { ci: true, ends: ['arc', 'failed'] }));
  expect(notes()).toEqual(['later']);
  write(step('arc', 8000, 'failed'));
  expect(notes()).not.toContain('later');
});

it.each([
  ['fails after all', (events) => events('failed')],
  ['moves on and falls silent again', () => fullDeploy(100, { ends: ['arc-runners', 'killed'] })],
])('a stale deploy comes back when it %s', async (_, later) => {
  const events = (outcome) => fullDeploy(100, { ends: ['arc', outcome] });
  const { write, ack, notes } = stage(events('killed'));
  await ack();
  expect(notes()).toEqual(['later']);
  write(later(events));
  expect(notes()).toEqual([undefined]);
});

it.each([
  ['is only reworded', {}, { message: 'other' }, 'later'],
  ['begins again', {}, { at: T0 + 1 }, undefined],
  ['spreads to another module', {}, { modules: ['arc', 'logging'] }, undefined],
  ['has no time, and says the same', { at: null }, { at: null }, 'later'],
  ['has no time, and says something else', { at: null }, { at: null, message: 'other' }, undefined],
])('a finding that %s', async (_, before, after, note) => {
  const { world, ack, notes } = stage([]);
  world.findings = [finding(before)];
  await ack();
  world.findings = [finding(after)];
  expect(notes()).toEqual([note]);
});

it('a login overrides the typed name, and a note becomes one line', async () => {
  const typed = await stage(FAILED).ack('a\r\n\u202eb', { by: ' dev-a ' });
  expect(typed.acknowledged).toEqual({ by: 'dev-a', signedIn: false, note: 'a b', at: T0 + 9000 });
  const signed = await stage(FAILED).ack('', { by: 'dev-a' }, { name: 'dev-b' });
  expect(signed.acknowledged).toMatchObject({ by: 'dev-b', signedIn: true });
});

it('each refusal names its cause', async () => {
  const { world, ack, notes } = stage([]);
  world.findings = [finding({})];
  await expect(ack('x'.repeat(501))).rejects.toThrow('longer than 500');
  await expect(ack('', { subject: 'nope' })).rejects.toMatchObject({ status: 404 });
  await expect(ack('', { seen: isoTime(T0 - 1) })).rejects.toMatchObject({ status: 409, code: 'changed' });
  await ack();
  await expect(ack()).rejects.toMatchObject({ status: 409, code: 'acknowledged' });
  world.allowAcknowledge = false;
  await expect(ack()).rejects.toThrow('dashboard.allowAcknowledge');
  expect(notes()).toEqual([undefined]);
});

it('on a full disk it is refused and never shown, and is taken once there is room', async () => {
  const dir = scratchFolder();
  const archive = open(dir);
  const { ack, notes, world } = stage([], archive);
  world.findings = [finding({ message: 'm'.repeat(9000), at: null })];
  archive.database.pragma('max_page_count = 1');
  await expect(ack()).rejects.toMatchObject({
    status: 507,
    message: expect.stringMatching(/full.*Nothing was changed/),
  });
  expect(notes()).toEqual([undefined]);
  archive.database.pragma('max_page_count = 9999');
  await ack('again');
  expect(open(dir).evidence('acknowledgement').all()).toMatchObject([{ fact: { note: 'again' } }]);
});

it('two servers on one folder share them, and their undoing', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const dir = scratchFolder();
  const [one, other] = [stage(FAILED, open(dir)), stage(FAILED, open(dir))];
  const feature = acknowledgeFeature(one.needs as never);
  expect(other.notes()).toEqual([undefined]);
  await one.ack('mine');
  await expect(other.ack()).rejects.toMatchObject({ status: 409 });
  other.undo();
  await other.ack('theirs');
  vi.advanceTimersByTime(1000);
  expect(one.notes()).toEqual(['theirs']);
  feature.close();
});
