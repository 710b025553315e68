import { COUNT_WORDS } from '@/lib/core/display/cell-display';
import { clusterHead } from '@/lib/core/display/freshness';
import { type Block, blocksOf, type Field, field, type Head, paragraph } from '@/lib/core/document/document';
import { plainText, type Span } from '@/lib/core/document/rich-text';
import { keepingTime } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import type { CellOf, MatrixCell, MatrixColumn, MatrixView } from './view';

// The matrix has React of its own. Every other form shows it as this table.

function headOf(column: MatrixColumn): Head {
  if (column.kind === 'cluster') return clusterHead(column, column.freshness, column.baseline);
  return { group: column.environment, note: column.unseen ? `${column.unseen} can't be read` : 'all read' };
}

function fieldOf(cell: MatrixCell | null | undefined, column: MatrixColumn, at: string | null): Field {
  if (!cell) return field();
  if (cell.kind === 'summary') return { mark: cell.counts[0]?.tone, ...field(summaryWords(cell)) };
  const { tone, href, commit, sign, word, age, notes } = cell;
  if (tone === 'unknown' && !commit) return { mark: tone, ...field('?') };
  const link = (label: string, path: string): Span => ({ href: keepingTime(path, at), label });
  const remarks = notes.map((note) => (note.stressed ? [link(plainText(note.text), note.href ?? href)] : note.text));
  return {
    mark: tone,
    ...field(commit ? [{ code: commit }, sign ? ` ${sign}` : ''] : [{ muted: word ?? '' }], ...remarks),
    aside: commit ? [word ? link(word, href) : { muted: age ?? '' }] : undefined,
    dated: column.kind === 'cluster' && column.freshness.tone !== 'current',
  };
}

function loneSigns(cell: MatrixCell | null | undefined): string | null {
  if (cell?.kind !== 'cell' || !cell.baseline || cell.isBaseline) return null;
  const sign = cell.sign ? ` ${cell.sign} is another commit${cell.sign === '≈' ? ' with the same module' : ''}.` : '';
  return `It is compared with ${cell.baseline}.${sign}`;
}

function onPaper(
  { columns, rows, legend, baseline, problemsFirst, paging, clusterCount, at }: MatrixView,
  most?: number,
): Block[] {
  const page = paging ? `: page ${paging.page} of ${paging.pages}` : '';
  const signs = `A commit alone matches the baseline${baseline ? `, ${baseline}` : ''}. Its age follows. ≈ another commit, same module; ≠ another commit; ? unknown; blank: not on that cluster.`;
  const marks = new Set(rows.flatMap(({ cells }) => cells.map((cell) => cell?.kind === 'cell' && cell.tone)));
  return blocksOf(
    {
      kind: 'table',
      grid: true,
      most,
      columns: [
        'Module',
        ...columns.map((one) =>
          one.kind === 'cluster' ? one.id : `All ${counted(one.clusters, `${one.environment} cluster`)}`,
        ),
      ],
      heads: [{}, ...columns.map(headOf)],
      rows: rows.map(({ module, verdict, cells }) => ({
        fields: [
          field(verdict?.named ? [{ strong: module }] : module, verdict?.words),
          ...columns.map((column, n) => fieldOf(cells[n], column, at)),
        ],
      })),
      legend: legend.flatMap(({ tone, text }) =>
        tone === 'equivalent' || tone === 'blank' || !marks.has(tone) ? [] : { mark: tone, word: text },
      ),
      empty: 'Nothing that we can read fits these filters.',
    },
    // One cell needs no key to every sign.
    rows.length > 0 && paragraph(rows.length * columns.length > 1 ? signs : loneSigns(rows[0]?.cells[0]), 'quiet'),
    problemsFirst &&
      paragraph(`${counted(clusterCount, 'cluster')}, problems first${page}. The CSV has every cell.`, 'quiet'),
  );
}

/** `1 failed, 40 match` */
export function summaryWords({ counts }: CellOf<'summary'>): string {
  return counts.map(({ tone, count }) => `${count} ${COUNT_WORDS[tone]}`).join(', ');
}

/** With `most`, a terminal may cut its rows. */
export function matrixBlock(view: MatrixView, most?: number): Block {
  return { kind: 'custom', name: 'matrix', data: view, onPaper: () => onPaper(view, most) };
}
