import { listOf, reportOf, section, sentences, withCommands, type Block, type Text } from '@/lib/domain/export/report';
import { runPath } from '@/lib/domain/links';
import type { AttentionCard } from '@/lib/domain/matrix/attention-cards';
import { plainText } from '@/lib/domain/phrase';
import { COUNT_WORDS } from '@/lib/domain/short-words';
import type { MatrixCell, MatrixColumn, MatrixView } from '@/lib/server/views/matrix-view';
import { columnWords, lastGoodWords, matrixNotes } from './matrix-words';
import type { Taken } from './snapshots';

type Url = Taken<MatrixView>['url'];

const LEGEND =
  "A commit alone completed and matches the baseline. ≈ is another commit with the same module, ? can't be read, " +
  'and a blank is not part of that cluster.';

function cardText({ kind, title, lines, link }: AttentionCard, url: Url): Text {
  const told = lines.flatMap(({ text, href }): Text => {
    const last = text.at(-1);
    const ended = typeof last === 'string' && /[.!?]$/.test(last);
    const words = kind === 'lost' ? withCommands(plainText(text)) : text;
    return [
      ' ',
      ...words,
      ...(href && href !== link.href ? [' (', { href: url(href), label: 'run' }, ')'] : []),
      ended ? '' : '.',
    ];
  });
  return [{ strong: `${title}.` }, ...told, ' ', { href: url(link.href), label: link.label }];
}

function cellText(cell: MatrixCell | null, url: Url): Text {
  if (!cell) return [];
  if (cell.kind === 'summary')
    return [cell.counts.map(({ tone, count }) => `${count} ${COUNT_WORDS[tone]}`).join(', ')];
  const { tone, commit, word, marks, runId, equivalent } = cell;
  if (!commit) return [tone === 'unknown' ? '?' : (word ?? '')];
  const remarks = word ?? (marks.join(', ') || (tone === 'differs' ? tone : ''));
  const version: Text = [{ hash: commit }, equivalent ? ' ≈' : ''];
  if (!remarks) return version;
  if (remarks === 'differs') return [...version, ' differs'];
  const lastGood = lastGoodWords(cell);
  const label = { strong: remarks };
  return [
    ...version,
    ' ',
    runId ? { href: url(runPath(runId)), label } : label,
    lastGood.length ? '; ' : '',
    ...lastGood,
    word && marks.length ? ` (${marks.join(', ')})` : '',
  ];
}

function headOf(column: MatrixColumn): string {
  const { name, notes } = columnWords(column);
  if (column.kind === 'summary') return `${column.environment}: ${name} (${notes.join(', ')})`;
  if (column.sight.tone !== 'current') return `${name} (${notes.join(', ')})`;
  return column.baseline ? `${name} (baseline)` : name;
}

export function matrixReport({ view, snapshot, url }: Taken<MatrixView>): Block[] {
  const table = {
    columns: ['Module', ...view.columns.map(headOf)],
    rows: view.rows.map(({ module, cells }) => [[module], ...cells.map((cell) => cellText(cell, url))]),
  };
  return reportOf(snapshot, [
    ...section('Needs attention', ...listOf(view.cards.map((card) => cardText(card, url)))),
    ...section(
      'Versions',
      ...(view.rows.length ? [table, ...sentences([LEGEND])] : []),
      ...sentences(matrixNotes(view)),
    ),
  ]);
}
