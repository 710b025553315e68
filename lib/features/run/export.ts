import { topByRank } from '@/lib/core/collections/top-by-rank';
import { glyphOf, statusWord } from '@/lib/core/display/status-words';
import { inReadingOrder, type StorySection } from '@/lib/core/display/story';
import { shortCommit } from '@/lib/core/git/commit';
import { runPath } from '@/lib/core/pages/links';
import type { Panel, Picture, TableCell, TextPiece } from '@/lib/core/report/picture';
import { EMPHASIS, statusPieces } from '@/lib/core/report/pieces';
import { type Block, listOf, reportOf, section, type Text } from '@/lib/core/report/report';
import { sectionBlocks, sectionPanel } from '@/lib/core/report/story';
import { counted } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import type { TakenRun } from './take-run';
import type { WaterfallStep } from './waterfall';

const MOST_STEPS = 45;
const COLUMNS = ['Began (UTC)', 'Step', 'Status', 'Took', 'Usually', 'Good before', 'This run'];

const began = ({ startedAt }: WaterfallStep): string =>
  startedAt === null ? '' : formatUtc(startedAt).replace(' UTC', '');
const hashOf = (commit: string | null): string => (commit ? shortCommit(commit) : '');

function sectionsOf({ view, section: diagnosis }: TakenRun): StorySection[] {
  return inReadingOrder([...view.sections, ...(diagnosis ? [diagnosis] : [])]);
}

function stepsPanel(over: string, steps: WaterfallStep[]): Panel {
  const rows = steps.map((step) => {
    const { module, status, words, took, usually, before, commit, bar } = step;
    const emphasis = EMPHASIS[status];
    const lines: TextPiece[][] = [
      [{ text: began(step), mono: true }],
      [{ text: module, strong: Boolean(emphasis) }],
      statusPieces(status, words),
      [{ text: took }],
      [{ text: usually, ink: 'muted' }],
      [{ text: hashOf(before), mono: true, ink: 'muted' }],
      [{ text: hashOf(commit), mono: true }],
    ];
    const cells: TableCell[] = [
      ...lines.map((line) => ({ line })),
      { line: [], bar: bar ? { ...bar, ink: emphasis?.ink ?? 'done' } : undefined },
    ];
    return { cells: cells.map((cell) => ({ ...cell, fill: emphasis?.fill, hatched: status === 'no-record' })) };
  });
  const columns = [...COLUMNS, over].map((text, n) => ({
    head: { line: [{ text, strong: true }] },
    grow: n === COLUMNS.length ? 30 : 1,
  }));
  return { kind: 'table', columns, rows };
}

export function runPicture(taken: TakenRun): Picture {
  const { run, waterfall } = taken.view;
  const steps = topByRank(waterfall.steps, MOST_STEPS, ({ status }) => Number(!EMPHASIS[status]));
  const statuses = [...new Set(steps.map(({ status }) => status))];
  const more = waterfall.steps.length - steps.length;
  return {
    snapshot: taken.snapshot,
    aside: `Began ${formatUtc(run.startedAt)}`,
    panels: [...sectionsOf(taken).map(sectionPanel), ...(steps.length ? [stepsPanel(waterfall.over, steps)] : [])],
    legend: [
      ...statuses.map((status) => [{ glyph: glyphOf(status) }, { text: statusWord(status) }]),
      [{ text: waterfall.note }],
    ],
    notes: more ? [`Left out for room: ${counted(more, 'step')}.`] : [],
  };
}

function stepRow(step: WaterfallStep): Text[] {
  const { module, status, words, took, usually, before, commit } = step;
  const stressed = (text: string): Text => [EMPHASIS[status] ? { strong: text } : text];
  const versions = [before, commit].map((one) => [{ code: hashOf(one) }]);
  return [[began(step)], stressed(module), stressed(words), [took], [usually], ...versions];
}

export function runReport(taken: TakenRun): Block[] {
  const { view, snapshot, commands, url } = taken;
  const { run, detours, waterfall } = view;
  const table = waterfall.steps.length ? [{ columns: COLUMNS, rows: waterfall.steps.map(stepRow) }] : [];
  const links = [{ href: runPath(run.id), label: view.past ? 'This run' : 'This run, as it stands now' }, ...detours];
  return reportOf(snapshot, [
    ...sectionsOf(taken).flatMap((one) => sectionBlocks(one, url)),
    ...section(waterfall.title, ...table, { paragraph: [waterfall.note] }),
    ...(run.status === 'completed' ? [] : commands),
    ...section('Links', ...listOf(links.map(({ href, label }) => [{ href: url(href), label }]))),
  ]);
}
