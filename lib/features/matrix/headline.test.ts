import { describe, expect, it } from 'vitest';
import { fullDeploy, momentOf, step } from '@/lib/core/audit-log/story.fixture';
import { attentionCards } from '@/lib/core/display/attention-cards';
import { plainText } from '@/lib/core/document/rich-text';
import { DAY, HOUR } from '@/lib/core/time/time';
import { fold } from './folding';
import { gridOf } from './grid';
import { checkFailures } from './check';
import { attentionHeadline } from './headline';
import { parityOf } from './parity';

const calm = [...fullDeploy(0), ...fullDeploy(0, { cluster: 'prod' })];
const inProd = { cluster: 'prod', commit: 'bbbbbbb' };

function say(events, setting = {}) {
  const moment = momentOf(events, setting);
  const fleet = moment.fleet(setting.baseline);
  const repository = { status: { state: 'none' }, drift: () => null, describe: () => null, ...setting.repo };
  const { answer, remark } = parityOf(moment, { repository, versions: { of: () => [] } });
  return [
    attentionHeadline(moment, fleet),
    plainText([...answer, ' ', ...remark]).trim(),
    checkFailures(moment, { repository, warnings: new Map() }).length > 0,
  ];
}

describe('the sentences on top', () => {
  it('are calm when all is well', () => {
    expect(say(calm)).toEqual(['Nothing needs attention, by the audit log alone.', 'Prod matches staging.', false]);
  });

  it('name a failure, and what is in flight', () => {
    const events = [
      ...calm,
      ...step('arc', HOUR, 'failed', inProd),
      ...step('arc', DAY - 60, 'killed'),
      ...step('logging', HOUR, 'killed'),
    ];
    expect(say(events)).toEqual([
      'A deploy failed in prod. One is running, and one is stale.',
      'Prod matches staging.',
      true,
    ]);
  });

  it('name the worst and count the rest, where all of it would not fit a line', () => {
    const events = [
      ...calm,
      ...step('arc', HOUR, 'failed', inProd),
      ...step('arc', DAY - 60, 'killed'),
      ...step('logging', HOUR, 'killed'),
    ];
    const clusters = [{ id: 'staging' }, { id: 'prod' }, { id: 'prod-2' }];
    expect(say(events, { clusters, seen: { 'prod-2': HOUR } })[0]).toBe(
      'A deploy failed in prod. Two more things need a look.',
    );
  });

  it('lead to cards that stand worst first: prod before staging, and new before old', () => {
    const moment = momentOf([
      ...calm,
      ...step('arc', HOUR, 'failed', inProd),
      ...step('logging', 2 * HOUR, 'failed', inProd),
      ...step('arc', 3 * HOUR, 'failed'),
      ...step('base', 4 * HOUR, 'killed', inProd),
      ...step('arc-runners', DAY - 60, 'killed', inProd),
    ]);
    expect(attentionCards(moment.fleet().clusters, moment, null).map(({ title }) => title)).toEqual([
      'logging failed on prod',
      'arc failed on prod',
      'A stale deploy on prod',
      'arc failed on staging',
      'Deploying to prod',
    ]);
  });

  it("never call calm or matching what they can't see", () => {
    expect(say(calm, { seen: { prod: HOUR } })).toEqual([
      "One cluster can't be read.",
      "No prod cluster can be read, so we can't tell whether prod matches staging.",
      true,
    ]);
    expect(say([], { seen: { staging: null, prod: null } })[0]).toBe('No cluster can be read.');
    expect(
      say(calm, { clusters: [{ id: 'staging' }, { id: 'prod' }, { id: 'prod-2' }], seen: { 'prod-2': null } }),
    ).toEqual([
      'Nothing needs attention, as far as we can see.',
      'Prod matches staging wherever we can compare. Not compared: one prod cluster.',
      false,
    ]);
    expect(say([...calm, ...step('arc', HOUR, 'completed', { ...inProd, commit: 'unknown' })])[1]).toBe(
      'Prod matches staging wherever we can compare. Not compared: arc on prod.',
    );
  });

  it('claim no match with a staging that is unclear, split or empty', () => {
    const doubt = 'Prod matches staging wherever we can compare. Not compared: arc on prod.';
    expect(say([...calm, ...step('arc', HOUR, 'completed', { commit: 'unknown' })])[1]).toBe(doubt);
    const staging = [...fullDeploy(0), ...step('arc', HOUR, 'completed', inProd)];
    expect(say({ staging, prod: fullDeploy(0, { cluster: 'prod' }) })[1]).toBe(doubt);
    const split = [...calm, ...step('arc', 0, 'completed', { ...inProd, cluster: 'staging-2' })];
    expect(say(split, { clusters: [{ id: 'staging' }, { id: 'staging-2' }, { id: 'prod' }] })[1]).toBe(
      'Prod matches only part of staging, which is split by commit in arc.',
    );
    expect(say([], { clusters: [{ id: 'a' }, { id: 'b' }] })[1]).toBe(
      'No two clusters have a version on record to compare.',
    );
  });

  it('count real differences only, whatever the baseline', () => {
    const drift = (_, module) => ({
      drift: module === 'arc' ? 'behind' : 'equivalent',
      behind: 3,
      ahead: 0,
      why: null,
    });
    const events = [...calm, ...fullDeploy(HOUR, inProd)];
    const expected = 'Prod differs from staging in arc, which is three commits behind on prod.';
    expect(say(events, { repo: { drift }, baseline: 'prod' })[1]).toBe(expected);
    expect(say(events)[1]).toBe('Prod differs from staging by commit in base, arc, arc-runners and logging.');
  });
});

describe('a running deploy', () => {
  it('shows its step, and its time against the usual', () => {
    const moment = momentOf([...calm, ...fullDeploy(HOUR, { ends: ['arc-runners', 'killed'] })], { now: HOUR + 174 });
    const [card] = attentionCards(moment.fleet().clusters, moment, null);
    expect(plainText(card.lines[1].text)).toBe('Step 3 of 4, arc-runners: 30s of a usual 1m.');
    expect(card.steps.map(({ status }) => status)).toEqual(['completed', 'completed', 'running', 'waiting']);
  });
});

describe('the grid', () => {
  it('keeps only the rows that stand out, and folds removed modules away', () => {
    const { clusters } = momentOf([
      ...calm,
      ...step('arc', HOUR, 'completed', inProd),
      ...step('dropped', HOUR),
    ]).fleet();
    const modules = (filter) => gridOf(clusters, filter).rows.map(({ module }) => module);
    expect(modules({ differences: true })).toEqual(['arc']);
    expect(modules({})).toEqual(['base', 'arc', 'arc-runners', 'logging']);
    expect(modules({ removed: true }).at(-1)).toBe('dropped');
  });

  it('leaves no blank in a cluster of which nothing is known', () => {
    const setting = { clusters: [{ id: 'staging' }, { id: 'prod', modules: null }], seen: { prod: null } };
    const { rows } = gridOf(momentOf(fullDeploy(0), setting).fleet().clusters, {});
    expect(rows.map(({ cells }) => cells[1]?.state)).toEqual(Array(4).fill('unknown'));
  });

  it('folds a large environment, and puts its problems first', () => {
    const clusters = Array.from({ length: 60 }, (_, n) => ({ id: `prod-${n}` }));
    const events = [
      ...clusters.flatMap(({ id }) => fullDeploy(0, { cluster: id })),
      ...step('arc', HOUR, 'failed', { cluster: 'prod-41' }),
    ];
    const columns = momentOf(events, { clusters }).fleet().clusters;
    expect(fold(columns, { unfolded: false, page: 1 }).slots).toEqual([
      { environment: 'prod', clusters: expect.any(Array) },
      { cluster: 41 },
    ]);
    const pages = [1, 2, 3].flatMap((page) =>
      fold(columns, { unfolded: true, page }).slots.map(({ cluster }) => cluster),
    );
    expect(pages.slice(0, 2)).toEqual([41, 0]);
    expect(new Set(pages).size).toBe(60);
    expect(fold(columns, { unfolded: true, differences: true, page: 1 }).slots).toEqual([{ cluster: 41 }]);
  });
});
