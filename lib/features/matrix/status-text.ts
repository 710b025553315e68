import { acknowledgedNotes, noteSentence } from '@/lib/core/display/acknowledged-notes';
import { attentionCards } from '@/lib/core/display/attention-cards';
import { displayOf, legendOf } from '@/lib/core/display/cell-display';
import { freshnessDisplayOf, freshnessSummary } from '@/lib/core/display/freshness';
import { liveNote } from '@/lib/core/display/live-note';
import { isLost } from '@/lib/core/fleet/cluster';
import type { Cell, Fleet } from '@/lib/core/fleet/fleet';
import { plainText } from '@/lib/core/document/rich-text';
import { terminalText } from '@/lib/core/text/terminal-text';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { gridOf } from './grid';
import { attentionHeadline } from './headline';
import { parityHeadline } from './parity';
import type { MatrixNeeds } from './view';

const SIGNS = {
  ok: '✓',
  equivalent: '≈',
  differs: '◇',
  running: '▶',
  stale: '▲',
  failed: '✗',
  broken: '●',
  degraded: '◐',
  never: '·',
  removed: '-',
  unknown: '?',
  blank: '',
};
const COLUMNS_PER_BLOCK = 8;

function cellText(cell: Cell | null, asOf: Seconds): string {
  if (!cell) return '';
  const { tone, commit, sign, word, age, notes } = displayOf(cell, asOf);
  if (tone === 'unknown') return SIGNS.unknown;
  const remarks = notes.map(({ text }) => plainText(text)).join('; ');
  const glyph = tone === 'ok' && sign ? sign : SIGNS[tone];
  return [glyph, commit, word ?? age, remarks && `(${remarks})`].filter(Boolean).join(' ');
}

function aligned(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) => row.map((text, column) => text.padEnd(widths[column] ?? 0)).join('  '));
}

/** One block per environment, so that it fits a terminal. */
function matrixLines(fleet: Fleet): string[] {
  const environments = new Set(fleet.clusters.map(({ environment }) => environment));
  return [...environments].flatMap((environment) => {
    const { columns, rows } = gridOf(fleet.clusters, { environment, removed: true });
    const freshness = columns.map((cluster) => freshnessDisplayOf(cluster, fleet));
    const table = [
      [environment.toUpperCase(), ...columns.map(({ id }) => id)],
      ['', ...freshness.map(({ word, note }) => (note ? `${word}, ${note}` : word))],
      ...rows.map(({ module, cells }) => [module, ...cells.map((cell) => cellText(cell, fleet.asOf))]),
    ];
    return Array.from({ length: Math.ceil(columns.length / COLUMNS_PER_BLOCK) }, (_, n) => 1 + n * COLUMNS_PER_BLOCK)
      .map((from) => table.map((row) => [row[0] ?? '', ...row.slice(from, from + COLUMNS_PER_BLOCK)]))
      .flatMap((block) => [...aligned(block), '']);
  });
}

export function statusText(needs: MatrixNeeds, fleet: Fleet): string {
  const { store, repository, site, settings } = needs;
  const cards = attentionCards(fleet.clusters, store.moment(), repository);
  const notes = fleet.clusters.flatMap(({ id, access, reason, findings }) => [
    ...(reason && !isLost(access) ? [`${id}: ${reason}`] : []),
    ...findings.filter(({ urgent }) => !urgent).map(({ message }) => `${id}: ${message}`),
  ]);
  const unchecked = liveNote(fleet.clusters, store.moment());
  if (unchecked) notes.push(unchecked);
  const legend = legendOf(fleet.clusters, settings().staleAfter).map(({ tone, text }) =>
    `${SIGNS[tone]} ${text}`.trim(),
  );
  const lines = [
    `${site.demo ? 'DEMO · ' : ''}${formatUtc(fleet.asOf)} · ${freshnessSummary(fleet)}`,
    attentionHeadline(store.moment(), fleet),
    plainText(parityHeadline(store.moment(), needs)),
    '',
    ...cards.flatMap(({ title, lines }) => [title, ...lines.map(({ text }) => `  ${plainText(text)}`), '']),
    ...acknowledgedNotes(fleet.clusters, store.moment()).flatMap((note) => [noteSentence(note), '']),
    ...matrixLines(fleet),
    legend.slice(0, 3).join('   '),
    legend.slice(3).join('   '),
    ...(notes.length || repository.status.note ? ['', ...notes, repository.status.note ?? ''] : []),
  ];
  return terminalText(lines).trimEnd();
}
