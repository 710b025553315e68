import { expect, it } from 'vitest';
import { momentOf, step } from '@/lib/core/audit-log/story.fixture';

const [A, B] = [{ commit: 'aaaaaaa' }, { commit: 'bbbbbbb' }];
const HOTFIX = { commit: 'ccccccc', branch: 'fix' };
const arcOf = ({ clusters }) => clusters[0].cells.find(({ module }) => module === 'arc');

it('a release after a hotfix is a rollback only if it is one from the release before', () => {
  const flagsAfter = (...versions) =>
    arcOf(momentOf(versions.flatMap((version, n) => step('arc', n * 1000, 'completed', version))).fleet()).flags;
  expect(flagsAfter(A, HOTFIX, A)).toEqual([]);
  expect(flagsAfter(A, B, HOTFIX, A)).toEqual(['rollback']);
});

it('the baseline passes over a side branch while another cluster of its environment runs none, unless it was chosen', () => {
  const ids = ['staging-1', 'staging-2', 'prod'];
  const baselineWith = (onBranch, chosen) => {
    const events = ids.flatMap((cluster) =>
      step('arc', 0, 'completed', { cluster, ...(onBranch.includes(cluster) ? HOTFIX : A) }),
    );
    return arcOf(momentOf(events, { clusters: ids.map((id) => ({ id })) }).fleet(chosen)).baseline;
  };
  expect(baselineWith(['staging-1'])).toBe('staging-2');
  expect(baselineWith(['staging-1', 'staging-2'])).toBe('staging-1');
  expect(baselineWith(['staging-1'], 'staging-1')).toBe('staging-1');
});
