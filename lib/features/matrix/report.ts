import type { AttentionCard } from '@/lib/core/display/attention-cards';
import type { Taken } from '@/lib/core/report/exportable';
import { type Block, listOf, reportOf, section, sentences, type Text } from '@/lib/core/report/report';
import { withCommands } from '@/lib/core/document/rich-text';
import { plainText } from '@/lib/core/document/rich-text';
import type { MatrixCell, MatrixColumn, MatrixView } from './view';
import { columnWords, matrixNotes, summaryWords } from './words';

type Url = Taken<MatrixView>['url'];

function legendOf({ baseline }: MatrixView): string {
  const signs = "≈ is another commit with the same module, ? can't be read, and a blank is not part of that cluster.";
  return `A commit alone completed and matches the baseline${baseline ? `, ${baseline}` : ''}. ${signs}`;
}

function cardText({ title, lines, link }: AttentionCard, url: Url): Text {
  const told = lines.flatMap(({ text, href }): Text => {
    const ended = /[.!?]$/.test(plainText(text));
    const words = text.flatMap((part) => (typeof part === 'string' ? withCommands(part) : part));
    return [
      ' ',
      ...words,
      ...(href && href !== link.href ? [' (', { href: url(href), label: 'run' }, ')'] : []),
      ended ? '' : '.',
    ];
  });
  return [
    { strong: `${title}.` },
    ...told,
    ' ',
    { href: link.href.startsWith('/') ? url(link.href) : link.href, label: link.label },
  ];
}

function cellText(cell: MatrixCell | null, url: Url): Text {
  if (!cell) return [];
  if (cell.kind === 'summary') return [summaryWords(cell)];
  const { tone, href, commit, sign, word, notes } = cell;
  if (!commit) return [tone === 'unknown' ? '?' : (word ?? '')];
  const stress = (strong: string, path: string): Text => [{ href: url(path), label: { strong } }];
  const remarks = [
    ...(word ? [stress(word, href)] : []),
    ...notes.map((note) => (note.stressed ? stress(plainText(note.text), note.href ?? href) : note.text)),
  ];
  const version: Text = [{ code: commit }, sign ? ` ${sign === '≠' ? 'differs' : sign}` : ''];
  return [...version, ...remarks.flatMap((text, n) => [n ? '; ' : ' ', ...text])];
}

function headOf(column: MatrixColumn): string {
  const { name, notes } = columnWords(column);
  if (column.kind === 'summary') return `${column.environment}: ${name} (${notes.join(', ')})`;
  if (column.freshness.tone !== 'current') return `${name} (${notes.join(', ')})`;
  return column.baseline ? `${name} (baseline)` : name;
}

/** The table alone, with its legend. */
export function matrixBlocks(view: MatrixView, url: Url): Block[] {
  const table = {
    columns: ['Module', ...view.columns.map(headOf)],
    rows: view.rows.map(({ module, cells }) => [[module], ...cells.map((cell) => cellText(cell, url))]),
  };
  return view.rows.length ? [table, ...sentences([legendOf(view)])] : [];
}

export function matrixReport({ view, snapshot, url }: Taken<MatrixView>): Block[] {
  return reportOf(snapshot, [
    ...section('Needs attention', ...listOf(view.cards.map((card) => cardText(card, url)))),
    ...section('Versions', ...matrixBlocks(view, url), ...sentences(matrixNotes(view))),
  ]);
}
