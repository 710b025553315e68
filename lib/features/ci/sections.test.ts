import { expect, it } from 'vitest';
import { cellIn, fullDeploy, momentOf, runsIn } from '@/lib/core/audit-log/story.fixture';
import { check, ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { attentionCards } from '@/lib/core/display/attention-cards';
import { displayOf } from '@/lib/core/display/cell-display';
import { freshnessDisplayOf } from '@/lib/core/display/freshness';
import { ciNote } from '@/lib/core/display/witness-notes';
import { jobReason } from './job-reason';
import { jobSection } from './job-section';

const runOf = (story) => runsIn(momentOf([], { ci: ciOf([deployJob(1000, story)]) }))[0];
const FAILS = { ends: ['arc', 'failure'] };

it.each([
  [
    'a known kind',
    { ...FAILS, error: { kind: 'helm-pending', lines: ['x'], release: 'arc' } },
    /pending on the release arc\./,
  ],
  ['an unknown kind', { ...FAILS, error: { kind: 'other', lines: ['x'] } }, /failed in its step “Deploy staging”/],
  ['an expired log', { ...FAILS, noLog: true }, /no longer held this job's log/],
  ['no token', { ...FAILS, noLog: true, logMissing: 'no-token' }, /Set GITHUB_TOKEN/],
  ['a timeout', { ends: ['arc', 'timed_out'] }, /ran out of time/],
  ['a failed pre-flight', { ends: ['Lint', 'failure'], error: null }, /Its step Lint failed/],
  ['a rejection', { ends: ['Lint', 'failure'], startedAt: null, rejectedBy: ['dev-b'] }, /dev-b rejected it/],
])('why it failed, with %s', (_, story, words) => {
  expect(JSON.stringify(jobReason({ run: runOf(story) }).sentence)).toMatch(words);
});

it("the log's lines are the evidence, and its error is the reason where we know no such kind", () => {
  const error = { kind: 'other', lines: ['+ ./deploy.sh', 'Error: it broke'] };
  const { sentence, evidence } = jobReason({ run: runOf({ ...FAILS, error }) });
  expect(sentence).toContainEqual({ code: 'Error: it broke' });
  expect(evidence).toEqual([{ kind: 'quote', text: '+ ./deploy.sh\nError: it broke' }]);
});

it("a test's last try counts, and a word of GitHub's that we don't know stands as it is", () => {
  const checks = [
    check('Smoke tests', 1300, 'failure'),
    check('Smoke tests', 1400, 'success'),
    check('Slow', 1500, 'neutral'),
  ];
  const { blocks, alarming } = jobSection({ run: runOf({ checks }) });
  expect(blocks[0].items.slice(-2).map(({ text }) => text[0].words)).toEqual(['passed', 'neutral']);
  expect(alarming).toBe(false);
});

it("a page says in one line where GitHub can't tell", () => {
  const note = (setting) => ciNote(momentOf([], { now: 9000, ...setting }), 'fleet');
  expect(note({})).toMatch(/^GitHub isn't read.*--github/);
  expect(note({ ci: ciOf([], 8990) })).toBeNull();
  expect(note({ ci: ciOf([], 3600) })).toMatch(/^CI is shown as it was at 01:00 UTC/);
  expect(note({ ci: ciOf([], 9000), at: -50 })).toMatch(/hasn't been read for that time/);
});

it('a column from CI says so, and is dated once GitHub is', () => {
  const shown = (seen, readAt) => {
    const moment = momentOf([], { now: 9000, seen: { staging: seen }, ci: ciOf([deployJob(1000)], readAt) });
    return freshnessDisplayOf(moment.state('staging'), moment);
  };
  const blind = "deploys by hand can't be seen";
  expect(shown(null, 9000)).toEqual({ word: 'from CI', note: blind, tone: 'current' });
  expect(shown(null, 3600)).toEqual({ word: 'from CI', note: `as of 01:00 UTC; ${blind}`, tone: 'dated' });
  expect(shown(600, 9000)).toEqual({
    word: 'unreachable',
    note: `as of 00:10 UTC; then from CI; ${blind}`,
    tone: 'lost',
  });
  expect(shown(9000, 9000).note).toBeNull();
});

it('a cell that a job with no log left uncertain claims no likeness to its baseline', () => {
  const jobs = [deployJob(1000, { cluster: 'prod' }), deployJob(5000, { cluster: 'prod', ...FAILS, noLog: true })];
  const repo = { drift: () => ({ drift: 'equivalent', behind: 0, ahead: 0, why: null }) };
  const moment = momentOf(fullDeploy(0, { commit: 'bbbbbbb' }), { seen: { prod: null }, repo, ci: ciOf(jobs) });
  const cell = cellIn(moment, 'arc', 'prod');
  expect(cell.drift).toBe('equivalent');
  expect(displayOf(cell, moment.asOf)).toMatchObject({ tone: 'unknown', commit: null, sign: null });
});

it('a cancelled job has a card that says so', () => {
  const events = fullDeploy(1000, { ci: true, ends: ['arc', 'killed'] });
  const moment = momentOf(events, { ci: ciOf([deployJob(1000, { ends: ['arc', 'cancelled'] })]) });
  expect(attentionCards(moment.fleet().clusters, moment, null)).toMatchObject([
    { title: 'arc was cancelled on staging' },
  ]);
});
