import { expect, test } from 'vitest';
import { momentOf, step } from '@/lib/core/audit-log/story.fixture';
import { plainText } from '@/lib/core/document/rich-text';
import { displayOf } from './cell-display';

function prodCell(events, repo?) {
  const moment = momentOf([...step('arc', 0, 'completed', { commit: 'bbbbbbb' }), ...events], { repo });
  const cell = moment.fleet().clusters[1].cells.find(({ module }) => module === 'arc')!;
  const display = displayOf(cell, moment.asOf);
  return { ...display, lines: display.notes.map(({ text }) => plainText(text)) };
}

const good = step('arc', 0, 'completed', { cluster: 'prod' });
const failed = step('arc', 500, 'failed', { cluster: 'prod', commit: 'ccccccc' });

test('another commit, of which no more is known, gets a sign and no note', () => {
  expect(prodCell(good)).toMatchObject({ tone: 'differs', commit: 'aaaaaaa', sign: '≠', word: null, lines: [] });
});

test('a failed cell names what still runs, and how that compares', () => {
  const cell = prodCell([...good, ...failed], { drift: () => ({ drift: 'behind', behind: 3, ahead: 0 }) });
  expect(cell).toMatchObject({ commit: 'ccccccc', word: 'failed', lines: ['last good aaaaaaa', '3 behind'] });
  expect(cell.notes[1].href).toBe('/compare?from=prod&to=staging&module=arc');
  expect(prodCell(failed).lines).toEqual(['no good version']);
});
