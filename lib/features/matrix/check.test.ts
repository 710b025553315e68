import { expect, it } from 'vitest';
import { fullDeploy, momentOf, step } from '@/lib/core/audit-log/story.fixture';
import { CI_OFF } from '@/lib/core/ci/job-source';
import { Warnings } from '@/lib/core/feature/feature';
import { DAY } from '@/lib/core/time/time';
import { checkFailures } from './check';

const calm = [...fullDeploy(0), ...fullDeploy(0, { cluster: 'prod' })];
const inProd = { cluster: 'prod' };

function causes(events, { setting = {}, reading = null, status = { state: 'none' }, strict = false } = {}) {
  const moment = momentOf(events, setting);
  moment.liveSummary = (id) => (id === 'prod' && reading ? { health: [], notChecked: null, ...reading } : null);
  const repository = { status, drift: () => null, describe: () => null };
  return checkFailures(moment, { repository, warnings: new Warnings(() => {}) }, strict);
}

it('passes a calm fleet, a deploy under way, and a cluster that we have no access to', () => {
  expect(causes([...calm, ...step('arc', DAY - 5, 'killed', inProd)], { strict: true })).toEqual([]);
  expect(causes(fullDeploy(0), { setting: { seen: { prod: null } } })).toEqual([]);
});

it('fails on an urgent finding, with no --strict', () => {
  const halfDeployed = [
    ...fullDeploy(5000, { ...inProd, ends: ['arc', 'failed'] }),
    ...step('arc', 9000, 'completed', inProd),
  ];
  expect(causes([...calm, ...halfDeployed])).toEqual([expect.stringMatching(/^prod .*half deployed/)]);
});

it('fails on a degraded cell only with --strict', () => {
  const reading = { health: [['arc', 'degraded']] };
  expect(causes(calm, { reading })).toEqual([]);
  expect(causes(calm, { reading, strict: true })).toEqual(['arc is degraded on prod.']);
});

it.each([
  ['every cluster', [], { setting: { seen: { staging: null, prod: null } } }, 'No cluster can be read.'],
  ['a cluster', calm, { setting: { seen: { prod: 5000 } } }, "prod can't be read."],
  [
    'GitHub',
    calm,
    { setting: { ci: { ...CI_OFF, status: { ...CI_OFF.status, state: 'failing' } } } },
    "GitHub can't be read.",
  ],
  ['the clone', calm, { status: { state: 'broken', note: "The clone can't be read." } }, "The clone can't be read."],
  ['live state', calm, { reading: { notChecked: 'It is forbidden.' } }, "The live state of prod can't be read."],
])('fails when it loses sight of %s', (_, events, world, cause) => {
  expect(causes(events, world)).toEqual([expect.stringContaining(cause)]);
});
