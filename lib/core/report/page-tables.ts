import { deployerOf, timeOf } from '@/lib/core/audit-log/run';
import type { AttentionCard } from '@/lib/core/display/attention-cards';
import type { CellView, CommitInfos } from '@/lib/core/display/cell-view';
import { aboutRun, type RunRow } from '@/lib/core/display/run-row';
import { statusWord } from '@/lib/core/display/status-words';
import { fieldOf, type StoryField, type StoryTable } from '@/lib/core/display/story-table';
import { followUpWords } from '@/lib/core/fleet/follow-up';
import { runPath } from '@/lib/core/pages/links';
import { formatDuration } from '@/lib/core/time/time';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';

// The lists that several pages show, as tables that a picture and a report can lay out.

const CARD_MARKS: Record<AttentionCard['kind'], StoryField['mark']> = {
  failed: 'failed',
  running: 'running',
  waiting: 'never',
  stale: 'stale',
  broken: 'failed',
  finding: 'differs',
  lost: 'unknown',
};

export function cardsTable(cards: AttentionCard[], more = 0): StoryTable {
  const rows = cards.map(({ kind, title, lines, link }) => [
    { ...fieldOf([{ href: link.href, label: title }]), mark: CARD_MARKS[kind] },
    fieldOf(...lines.map(({ text }) => text.flatMap((part) => (typeof part === 'string' ? withCommands(part) : part)))),
  ]);
  return { title: 'Needs attention', columns: ['What', 'Details'], rows, more };
}

export const RUN_COLUMNS = ['Began', 'Run', 'Status', 'By', 'Commit, and what it shipped'];

/** `remarks` stand under who ran it. */
export function runFields(run: RunRow & { remarks?: string[] }): StoryField[] {
  const { id, startedAt, cluster, subject, detail, status, followUp, length, user, commit, info } = run;
  const outcome = [length !== null && formatDuration(length), followUp && followUpWords(followUp)].filter(Boolean);
  return [
    fieldOf([{ time: startedAt, whole: true }]),
    fieldOf([{ href: runPath(id), label: subject }, ` on ${cluster}`], detail),
    fieldOf([{ status }], outcome.join(', ')),
    fieldOf(user, ...(run.remarks ?? [])),
    fieldOf([{ commit, info }], aboutRun(run)),
  ];
}

export function runsTable(title: string, runs: RunRow[], more = 0): StoryTable {
  return { title, columns: RUN_COLUMNS, rows: runs.map(runFields), more };
}

/** One row or one column of the matrix. `datedAs` says why a cell may no longer be so. */
export function cellsTable<Cell extends CellView>(
  { title, by, datedAs }: { title: string; by: 'cluster' | 'module'; datedAs: (cell: Cell) => string | null },
  cells: Cell[],
  commits: CommitInfos,
): StoryTable {
  const rows = cells.map((cell) => {
    const { state, latest, display, comparison } = cell;
    const [good, dated] = [state === 'unknown' ? null : cell.good, datedAs(cell)];
    const tried: RichText =
      latest && latest.status !== 'completed' && state !== 'unknown' ? [' ', { commit: latest.commit }] : [];
    const { tone } = display;
    const mark =
      tone === 'broken' ? 'failed' : tone === 'degraded' ? 'stale' : dated && tone === 'ok' ? 'unknown' : tone;
    return [
      fieldOf(cell[by], dated),
      { ...fieldOf([display.word ?? statusWord(state), ...tried]), mark },
      good
        ? fieldOf([{ commit: good.commit, info: commits[good.commit] }], commits[good.commit]?.subject)
        : fieldOf(cell.why ?? 'None'),
      fieldOf(good && [{ time: timeOf(good) }], good && `by ${deployerOf(good)}`),
      fieldOf(comparison && `${comparison.words}`, comparison && !comparison.calm && cell.explanation),
    ];
  });
  const columns = [
    by === 'cluster' ? 'Cluster' : 'Module',
    'Latest deploy',
    'Last good version',
    'Deployed',
    'Against the baseline',
  ];
  return { title, columns, rows };
}
