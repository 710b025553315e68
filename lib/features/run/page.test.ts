import { expect, test } from 'vitest';
import { momentOf, step } from '@/lib/core/audit-log/story.fixture';
import { attentionCards } from '@/lib/core/display/attention-cards';
import { displayOf } from '@/lib/core/display/cell-display';
import { plainText } from '@/lib/core/document/rich-text';
import { shippedBy } from '@/lib/core/shipped/shipment';
import { diagnosisOfRun } from '@/lib/features/diagnosis/of-run';
import { attentionHeadline } from '@/lib/features/matrix/headline';
import { runPage } from './page';

const [A, B, C] = ['aaaaaaa', 'bbbbbbb', 'ccccccc'];
const tools = () => [{ name: 'Graphs', url: 'https://g.example/d?c={{cluster}}&from={{fromMs}}&to={{toMs}}' }];

function fleet(events, setting = {}, repo = {}) {
  const moment = momentOf(events.flat(), setting);
  const nothing = () => null;
  const unanswered = {
    drift: nothing,
    describe: nothing,
    isOnMain: nothing,
    isAncestor: nothing,
    changesBetween: nothing,
  };
  const repository = { ...unanswered, facts: null, status: { state: 'none', note: '' }, ...repo };
  const store = { moment: () => moment, now: () => moment.asOf };
  const cluster = {
    valueFor: () => undefined,
    settings: () => ({}),
    access: { contextOf: () => 'staging' },
    workloads: { reaches: () => true },
  };
  const needs = { store, repository, ...cluster };
  const diagnosis = (runContext, context) =>
    diagnosisOfRun(needs, { keptFor: nothing, forPage: nothing }, runContext, context);
  const page = runPage({ repository, tools, notice: nothing, jobReason: nothing, diagnosis, details: [] });
  const idOf = (filter) => moment.runs({ limit: 1, ...filter }).runs[0].id;
  const story = (filter) => page.document({ id: idOf(filter) }, { moment });
  const section = async (filter, title) => (await story(filter)).blocks.find((one) => one.title === title).blocks;
  const cards = () => attentionCards(moment.fleet().clusters, moment, null);
  return { moment, needs, idOf, story, section, cards };
}

const FAILED = { status: 'failed' };
const linesOf = ({ lines }) => lines.map(({ text }) => plainText(text));

test('a deploy that overlaps a failure and ends after it is not the last good one before it, anywhere', async () => {
  const { needs, moment, section } = fleet([
    step('arc', 100, 'completed', { commit: A }),
    step('arc', 1000, 'completed', { commit: B, user: 'dev1' }, 600),
    step('arc', 1200, 'failed', { commit: C, user: 'dev2' }),
  ]);
  const versions = (await section(FAILED, 'What runs there'))[1].items.map(
    ({ name, text }) => `${name} ${text[0].commit}`,
  );
  expect(versions).toEqual([`Good before ${A}`, `Good now ${B}`]);
  expect((await section(FAILED, 'Steps'))[0].rows[0].fields[4].lines[0]).toContainEqual({ commit: A });
  expect(shippedBy(moment.runs({ limit: 1, ...FAILED }).runs[0], moment, needs.repository)).toMatchObject([
    { from: A, to: C },
  ]);
});

test('a detached HEAD is no sign of CI', async () => {
  const { section } = fleet([step('arc', 0, 'completed', { user: 'dev1', branch: 'detached' })]);
  const { text } = (await section({}, 'The run'))[0].items.find(({ name }) => name === 'By');
  expect(text).toMatchObject([{ label: 'dev1' }, { muted: ', from a detached HEAD' }]);
});

test('a failed run names who is retrying it, with a link, and is not yet deployed again', async () => {
  const { story, idOf, section, cards } = fleet(
    [step('arc', 0, 'failed'), step('arc', 500, 'killed', { user: 'dev1' })],
    { now: 530 },
  );
  const href = `/runs/${idOf({ status: 'running' })}`;
  expect((await section(FAILED, 'What runs there'))[0].text.slice(0, 3)).toEqual([
    { strong: 'dev1 is retrying it' },
    ' in ',
    { href, label: 'a later run' },
  ]);
  expect(cards()[0].lines).toContainEqual({ text: ['dev1 is retrying it.'], href });

  expect((await story(FAILED)).notes.join(' ')).toContain('dev1 is deploying arc there again');
});

test.each([
  ['equivalent', { text: [{ status: 'completed' }, ' ', {}], note: `as ${C}, with the same module` }],
  ['ahead', { text: [{ muted: 'not tried' }] }],
])('a later commit elsewhere whose module is %s', async (drift, result) => {
  const events = [
    step('arc', 0, 'failed', { commit: B }),
    step('arc', 900, 'completed', { commit: C, cluster: 'prod' }),
  ];
  const { section } = fleet(events, {}, { drift: () => ({ drift }) });
  expect((await section(FAILED, 'The same commit elsewhere'))[0].items).toMatchObject([result]);
});

test('a step at 52 minutes of a usual 4 is overdue, and says when it turns stale', async () => {
  const after = (minutes) =>
    fleet([step('arc', 0, 'completed', {}, 240), step('arc', 3598, 'killed')], { now: 3600 + minutes * 60 });
  const wordOf = ({ moment }) => displayOf(moment.state('staging').cells[1], moment.asOf).word;

  const late = after(52);
  const { heading, lead } = await late.story({});
  expect(heading).toBe('A deploy of arc to staging is overdue.');
  expect(plainText(lead)).toContain('(it usually takes 4m). With no sign of life it turns stale at 02:00 UTC.');
  expect((await late.section({}, 'Steps'))[0].rows[0].fields[1].lines).toMatchObject([[{ words: 'overdue' }]]);
  expect(late.cards()).toMatchObject([{ kind: 'stale', title: 'An overdue deploy on staging' }]);
  expect(linesOf(late.cards()[0])).toContain('With no sign of life it turns stale at 02:00 UTC.');
  expect(wordOf(late)).toBe('overdue');
  expect(attentionHeadline(late.moment)).toBe('One deploy is overdue.');

  const slow = after(8);
  expect([(await slow.story({})).mark, slow.cards()[0].kind, wordOf(slow)]).toEqual(['running', 'running', 'running']);
});

test("another tool's window has half an hour on each side, and follows a run that goes on", async () => {
  const windowOf = async (outcome) => {
    const { story, moment } = fleet([step('arc', 0, outcome)], { now: 600 });
    const { searchParams } = new URL((await story({})).links.find(({ label }) => label === 'Graphs').href);
    const minutes = (name) => Math.round((Number(searchParams.get(name)) / 1000 - (moment.asOf - 600)) / 60);
    return [searchParams.get('c'), minutes('from'), minutes('to')];
  };
  expect(await windowOf('failed')).toEqual(['staging', -30, 31]);
  expect(await windowOf('killed')).toEqual(['staging', -30, 40]);
});
