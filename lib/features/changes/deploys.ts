import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { deployerOf, type Run, subjectOf } from '@/lib/core/audit-log/run';
import { foldAlike, groupBy } from '@/lib/core/collections/lists';
import { clusterLink } from '@/lib/core/display/run-table';
import { field, type Row } from '@/lib/core/document/document';
import type { Sheet } from '@/lib/core/document/page';
import type { RichText } from '@/lib/core/document/rich-text';
import { type Columns, sheetOf } from '@/lib/core/document/sheet';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { Repository } from '@/lib/core/git/repository';
import { runPath } from '@/lib/core/pages/links';
import { recedes, shippedBy, type ShippedStep } from '@/lib/core/shipped/shipment';
import { commitsCell, shippedItems } from '@/lib/core/shipped/summary';
import { counted } from '@/lib/core/text/words';
import { isoTime } from '@/lib/core/time/time';

export interface Shipment {
  run: Run;
  steps: ShippedStep[];
}

/** A line for the modules that went the same way. Those that were merely deployed again have none. */
function moveLines(steps: ShippedStep[]): RichText[] {
  const alike = groupBy(
    steps.filter((step) => !recedes(step)),
    ({ status, from, to }) => [status, shortCommit(from ?? ''), shortCommit(to)].join(),
  );
  return [...alike.values()].map((group) => {
    const [{ status, from, to }] = group;
    const move: RichText =
      from !== null && isSameCommit(from, to)
        ? [{ commit: to }, { muted: ' again' }]
        : [from ? { commit: from } : { muted: 'no record' }, { muted: ' → ' }, { commit: to }];
    const modules = { strong: group.map(({ module }) => module).join(', ') };
    return [...move, ' ', modules, ...(status === 'completed' ? [] : [' ', { status }])];
  });
}

function rowOf(run: Run, lines: RichText[]): Row {
  const { id, cluster, status, startedAt } = run;
  const what = [{ href: runPath(id), label: subjectOf(run) }, ' on ', clusterLink(cluster)];
  return {
    rank: Number(status === 'completed'),
    fields: [
      field(what, [{ status }, ' · began ', { time: startedAt }, `, by ${deployerOf(run)}`]),
      { lines, even: true },
    ],
  };
}

/** A row for each run, newest first. A rollout that did the same on many clusters is told once. */
export function deployRows(shipments: Shipment[], repository: Repository): Row[] {
  const told = shipments.map(({ run, steps }) => ({
    run,
    lines: steps.length
      ? [
          ...moveLines(steps),
          ...shippedItems(steps, repository).flatMap(({ text, note }) => (note ? [text, [{ muted: note }]] : [text])),
        ]
      : [[{ muted: 'None of its steps is on record.' }]],
  }));
  return foldAlike(told, ({ run, lines }) =>
    run.status === 'completed' ? JSON.stringify([subjectOf(run), deployerOf(run), lines]) : null,
  ).map(([{ run, lines }, ...earlier]) => {
    const rows = earlier.map((one) => rowOf(one.run, [[{ muted: 'The same.' }]]));
    const label = `the same in ${counted(earlier.length, 'earlier run')}`;
    return { ...rowOf(run, lines), folded: rows.length ? { key: run.id, label, rows } : undefined };
  });
}

const STEP_COLUMNS: Columns<{ run: Run; step: ShippedStep }> = {
  run_started_at: ({ run }) => isoTime(run.startedAt),
  cluster: ({ run }) => run.cluster,
  module: ({ step }) => step.module,
  status: ({ step }) => step.status,
  change: ({ step }) => step.change,
  from: ({ step }) => step.from,
  to: ({ step }) => step.to,
  commits: ({ step }) => commitsCell([step]),
  keys: ({ step }) => step.keys.map(({ key }) => key).join(' '),
  new_runner_image: ({ step }) => step.image?.after,
  user: ({ run }) => deployerOf(run),
  run_id: ({ run }) => run.id,
  rollback: ({ step }) => String(step.rollback),
};

const RUNS_PER_BATCH = 250;

/** A row for each step of each run. */
export function stepsSheet(runs: Run[], moment: FleetMoment, repository: Repository): Sheet {
  const rowsOf = (run: Run): { run: Run; step: ShippedStep }[] =>
    shippedBy(run, moment, repository).map((step) => ({ run, step }));
  async function* batches(): AsyncGenerator<ReturnType<typeof rowsOf>> {
    for (let at = 0; at < runs.length; at += RUNS_PER_BATCH) {
      yield await whenAnswered(
        repository,
        () => runs.slice(at, at + RUNS_PER_BATCH).flatMap(rowsOf),
        SCRIPT_PATIENCE_MS,
      );
    }
  }
  return sheetOf(STEP_COLUMNS, batches());
}
