import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import { type Run, timeOf } from '@/lib/core/audit-log/run';
import { foldAlike, groupBy } from '@/lib/core/collections/lists';
import { runRow } from '@/lib/core/display/run-row';
import { type ListedRun, runTable, runTableRow } from '@/lib/core/display/run-table';
import { field, type Row, type Table } from '@/lib/core/document/document';
import { auditOf } from '@/lib/core/exceptions/exceptions';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { editLine } from '@/lib/core/git/edit-words';
import type { Repository } from '@/lib/core/git/repository';
import { shippedStep, type ShippedStep } from '@/lib/core/shipped/shipment';
import { shippedCommits, shippedLine } from '@/lib/core/shipped/summary';
import { counted, listed } from '@/lib/core/text/words';

/** On screen. A file names every cluster. */
const MOST_CLUSTERS = 12;
const ROLLBACK = 'rollback';

export interface IncidentWindow extends TimeRange {
  /** The report tells what is known at this moment, such as a fix that came after the window. */
  moment: FleetMoment;
  repository: Repository;
  paper: boolean;
}

/** What became of a step, as far as the window goes, and how the report says it. */
const FATES = {
  landed: '',
  tried: 'not completed on ',
  before: 'before the window on ',
  after: 'after the window on ',
};

type Fate = keyof typeof FATES;

function stepsOf(run: Run, { from, to, moment, repository }: IncidentWindow): (ShippedStep & { fate: Fate })[] {
  return run.attempts.map((attempt) => {
    const [end, isDone] = [timeOf(attempt), attempt.status === 'completed'];
    const isLater = (isDone ? end : attempt.startedAt) > to;
    const fate = isLater ? 'after' : !isDone ? 'tried' : end < from ? 'before' : 'landed';
    return { ...shippedStep(run.cluster, attempt, moment, repository), fate };
  });
}

function prodFirst(clusters: string[], { moment, paper }: IncidentWindow): string {
  const isProd = (id: string): number => Number(moment.spec(id)?.environment === 'prod');
  return listed(
    [...new Set(clusters)].sort((a, b) => isProd(b) - isProd(a)),
    paper ? Infinity : MOST_CLUSTERS,
  );
}

function listedRun(run: Run, window: IncidentWindow): ListedRun {
  const { from, to, moment, repository } = window;
  const steps = stepsOf(run, window);
  const within = steps.filter(({ fate }) => fate === 'landed' || fate === 'tried');
  const exceptions = auditOf(run, moment, repository).exceptions;
  const chips = [
    run.startedAt < from && 'began before the window',
    run.lastActivityAt > to && `${run.status === 'failed' ? 'failed' : 'went on'} after the window`,
    within.some(({ rollback }) => rollback) && ROLLBACK,
    ...exceptions.map(({ text }) => text),
  ].flatMap((chip) => chip || []);
  const row = { ...runRow(run, moment, repository), chips };
  if (within.length === steps.length) return row;
  const { modules = '', about = 'nothing known' } = shippedLine(within) ?? {};
  return { ...row, shipped: { modules, about: modules ? about : `${about} in the window` } };
}

function sameness({ status, subject, detail, user, commit, shipped, chips }: ListedRun): string | null {
  return status === 'completed' ? JSON.stringify([subject, detail, user, commit, shipped, chips]) : null;
}

/** Oldest first. A rollout that did the same on many clusters is folded under its first run. */
export function deployedTable(runs: Run[], window: IncidentWindow): Table {
  const all = runs.map((run) => listedRun(run, window));
  const rows = foldAlike(all, sameness).map(([first, ...later]): Row => {
    const row = runTableRow(first);
    const label = `${counted(later.length, 'more time')}, on ${prodFirst(
      later.map(({ cluster }) => cluster),
      window,
    )}`;
    const folded = later.length ? { key: first.id, label, rows: later.map((one) => runTableRow(one)) } : undefined;
    return { ...row, folded, rank: Math.min(row.rank ?? 0, first.chips?.includes(ROLLBACK) ? 1 : Infinity) };
  });
  return { ...runTable([]), rows, label: undefined };
}

/** Each commit once, with where it went. */
export function shippedTable(runs: Run[], window: IncidentWindow): Table {
  const all = runs.flatMap((run) =>
    [...groupBy(stepsOf(run, window), ({ fate }) => fate)].flatMap(([fate, steps]) =>
      shippedCommits(steps).map((shipped) => ({ ...shipped, fate, cluster: run.cluster })),
    ),
  );
  const rows = [...groupBy(all, ({ info, undone }) => `${info.sha} ${undone}`).values()].map((alike): Row => {
    const [{ info, undone }] = alike;
    // A commit may reach a cluster in several modules, and in a retry. The last word on each module counts.
    const last = new Map(
      alike.flatMap((one) => one.modules.map((module) => [`${one.cluster} ${module} ${one.fate === 'after'}`, one])),
    );
    const where = Object.entries(FATES).map(([fate, words]) => {
      const places = [...last.values()].flatMap((one) => (one.fate === fate ? one.cluster : []));
      return places.length > 0 && words + prodFirst(places, window);
    });
    const modules = [...new Set(alike.flatMap((one) => one.modules))];
    const clusters = [...new Set(alike.map(({ cluster }) => cluster))];
    return {
      rank: Number(!undone),
      fields: [
        field(
          [...(undone ? [{ strong: 'Undid' }, ' '] : []), { commit: info.sha, info }, ` ${info.subject}`],
          editLine(window.repository, { sha: info.sha, modules, undone, clusters }),
          `by ${info.author}`,
        ),
        field(listed(modules, window.paper ? Infinity : 4)),
        field(...where),
      ],
    };
  });
  return { kind: 'table', columns: ['Commit', 'Modules', 'Where'], rows };
}
