import { field, type Row, type Table } from '@/lib/core/document/document';
import type { RichText, Span } from '@/lib/core/document/rich-text';
import { type FollowUp, followUpWords } from '@/lib/core/fleet/follow-up';
import { isSideBranch } from '@/lib/core/git/side-branch';
import { clusterPath, modulePath, runPath, withQuery } from '@/lib/core/pages/links';
import { formatDuration, type Seconds } from '@/lib/core/time/time';
import { aboutRun, type RunFold, type RunRow } from './run-row';

export const clusterLink = (id: string): Span => ({ href: clusterPath(id), label: id });
export const moduleLink = (name: string): Span => ({ href: modulePath(name), label: name });

function followUpSpan(followUp: FollowUp): Span {
  const label = followUpWords(followUp);
  const later = followUp.kind === 'open' ? followUp.retry?.id : 'runId' in followUp && followUp.runId;
  return later ? { href: runPath(later), label } : followUp.kind === 'open' ? { strong: label } : { muted: label };
}

/** `chips` ask for a look, as an audit's exceptions do. */
export type ListedRun = RunRow & { chips?: string[] };

/** A run's row, under the columns of `runTable`. */
export function runTableRow(run: ListedRun, { showCluster = true, filters }: RunTableOptions = {}): Row {
  const { id, subject, detail, status, followUp, length, user, commit, info, branch, chips = [] } = run;
  const side: RichText = isSideBranch(branch) ? [{ chip: branch }, ' '] : [];
  return {
    mark: followUp?.kind === 'open' ? 'failed' : undefined,
    rank: status === 'completed' ? 2 + Number(!chips.length) : Number(status !== 'failed'),
    fields: [
      field(
        [{ href: runPath(id), label: subject }, ...(detail ? [{ muted: ` ${detail}` }] : [])],
        ...chips.map((chip) => [{ chip }]),
      ),
      field([{ status }, ...(followUp ? [{ muted: ' · ' }, followUpSpan(followUp)] : [])]),
      ...(showCluster ? [field([clusterLink(run.cluster)])] : []),
      field([{ time: run.startedAt, whole: true, age: true }]),
      field([{ muted: length === null ? '–' : formatDuration(length) }]),
      field([{ href: withQuery('/timeline', { ...filters, user }), label: user }]),
      field([
        { commit, info },
        ' ',
        ...side,
        ...aboutRun(run).map((span) => (typeof span === 'string' ? { muted: span } : span)),
      ]),
    ],
  };
}

interface RunTableOptions {
  folds?: RunFold[];
  showCluster?: boolean;
  /** The timeline's filters, which a user's link keeps. */
  filters?: Record<string, string | undefined>;
  empty?: string;
  /** Each stands among the runs, at its time. */
  remarks?: { at: Seconds; row: Row }[];
}

/** The one list of runs, for every page that has one. */
export function runTable(runs: ListedRun[], options: RunTableOptions = {}): Table {
  const { folds = [], showCluster = true, empty, remarks = [] } = options;
  const hidden = new Set(folds.flatMap(({ earlier }) => earlier));
  const timed = runs
    .filter(({ id }) => !hidden.has(id))
    .map((run) => {
      const fold = folds.find(({ id }) => id === run.id);
      const earlier = fold ? runs.filter(({ id }) => fold.earlier.includes(id)) : [];
      const folded = fold && {
        key: fold.id,
        label: fold.words,
        rows: earlier.map((one) => runTableRow(one, options)),
      };
      return { at: run.startedAt, row: { ...runTableRow(run, options), folded } };
    });
  const rows = [...timed, ...remarks].sort((a, b) => b.at - a.at).map(({ row }) => row);
  const columns = [
    'Run',
    'Status',
    ...(showCluster ? ['Cluster'] : []),
    'Began',
    'Took',
    'By',
    'Commit, and what it shipped',
  ];
  return { kind: 'table', label: 'Runs, newest first', columns, rows, wide: columns.length - 1, empty };
}
