import { expect, it } from 'vitest';
import { fullDeploy, momentOf, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { plainText } from '@/lib/core/document/rich-text';
import { DAY, HOUR } from '@/lib/core/time/time';
import { attentionCards } from './attention-cards';

function cardsOf(events, setting = {}) {
  const moment = momentOf(events, { acknowledgements: () => [], ...setting });
  return attentionCards([moment.state('staging')], moment, null)
    .filter(({ kind }) => kind !== 'lost')
    .map((card) => ({ ...card, text: card.lines.map(({ text }) => plainText(text)).join(' ') }));
}
const finds = (kind, witness, rest = {}) => {
  const finding = { kind, cluster: 'staging', message: 'So it is.', urgent: true, modules: [], at: T0, runId: null };
  return { findingRules: [{ kind, witness, check: () => ({ finding: { ...finding, ...rest } }) }] };
};

it.each([
  ['a full deploy', 'base', fullDeploy(HOUR, { ends: ['base', 'failed'] })],
  ['the base alone', 'base', step('base', HOUR, 'failed')],
  ['the module alone', 'arc', step('arc', HOUR, 'failed')],
])('a failed retry of %s has one card, which names what was never reached', (_, module, retry) => {
  expect(cardsOf([...fullDeploy(0, { ends: [module, 'failed'] }), ...retry])).toMatchObject([
    { title: `${module} failed on staging`, text: expect.stringMatching(/never reached.*arc-runners/i) },
  ]);
});

it('a failure at another step leaves the half-deployed cluster its own card', () => {
  const events = [
    ...fullDeploy(0, { ends: ['arc', 'failed'] }),
    ...step('arc', HOUR),
    ...step('base', 2 * HOUR, 'failed'),
  ];
  expect(cardsOf(events).map(({ title }) => title)).toEqual(['base failed on staging', 'staging is half deployed']);
});

it('a module that its failed deploy broke has one card, which acknowledges both', () => {
  const broken = (modules, at) =>
    cardsOf(step('arc', HOUR, 'failed'), finds('unhealthy', 'live-state', { modules, at: T0 + at }));
  expect(broken(['arc'], HOUR + 30)).toMatchObject([
    { kind: 'failed', text: expect.stringContaining('So it is.'), acknowledgeUrls: { length: 2 } },
  ]);
  expect(broken(['arc'], 0)).toHaveLength(2);
  expect(broken(['arc', 'logging'], HOUR + 30)).toHaveLength(2);
});

it('an old read of the cluster dates what it told, and not what CI tells', () => {
  const dates = (events, jobs, readAt, rules = {}) =>
    cardsOf(events, { seen: { staging: HOUR }, ci: ciOf(jobs, readAt), ...rules }).map(
      ({ text }) => /As last seen, at (.*)\./.exec(text)?.[1],
    );
  const failedLater = [deployJob(5 * HOUR, { ends: ['arc', 'failure'] })];
  expect(dates(step('arc', 0, 'failed'), [], DAY)).toEqual(['01-01 01:00 UTC']);
  expect(dates(step('arc', 0), failedLater, DAY)).toEqual([undefined]);
  expect(dates(step('arc', 0), failedLater, 9 * HOUR)).toEqual(['01-01 09:00 UTC']);
  expect(dates(step('arc', 0), [], DAY, finds('drained', 'ci'))).toEqual([undefined]);
});
