import { type AttemptStatus, deployerOf, type Run, subjectOf } from '@/lib/core/audit-log/run';
import { foldAlike } from '@/lib/core/collections/fold-alike';
import { groupBy } from '@/lib/core/collections/sorted';
import type { RichText } from '@/lib/core/document/rich-text';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import { recedes, type ShippedStep } from '@/lib/core/shipped/shipment';
import { shippedItems } from '@/lib/core/shipped/summary';

/** The modules of one run that went the same way. */
export interface Move {
  modules: string[];
  status: AttemptStatus;
  /** Null: no good version is on record. */
  from: string | null;
  to: string;
  again: boolean;
}

export interface RunChange extends Pick<Run, 'id' | 'cluster' | 'status' | 'startedAt'> {
  subject: string;
  user: string;
  /** All but the modules that were merely deployed again. */
  moves: Move[];
  /** The commits and keys, and then those modules. */
  lines: RichText[];
  /** Earlier runs elsewhere that did the very same, newest first. */
  alike: Pick<Run, 'id' | 'cluster' | 'startedAt'>[];
}

function changeOf(run: Run, steps: ShippedStep[]): RunChange {
  const { id, cluster, status, startedAt } = run;
  const alike = groupBy(
    steps.filter((step) => !recedes(step)),
    ({ status, from, to }) => [status, shortCommit(from ?? ''), shortCommit(to)].join(),
  );
  const moves = [...alike.values()].map((group): Move => {
    const [{ status, from, to }] = group;
    return {
      modules: group.map(({ module }) => module),
      status,
      from,
      to,
      again: from !== null && isSameCommit(from, to),
    };
  });
  const lines = steps.length
    ? shippedItems(steps).map(({ text }) => text)
    : [[{ muted: 'None of its steps is on record.' }]];
  return { id, cluster, status, startedAt, subject: subjectOf(run), user: deployerOf(run), moves, lines, alike: [] };
}

/** A rollout to many clusters is told once. */
export function runChanges(shipments: { run: Run; steps: ShippedStep[] }[]): RunChange[] {
  const changes = shipments.map(({ run, steps }) => changeOf(run, steps));
  return foldAlike(changes, ({ status, subject, user, moves, lines }) =>
    status === 'completed' ? JSON.stringify([subject, user, moves, lines]) : null,
  ).map(([newest, ...earlier]) => ({
    ...newest,
    alike: earlier.map(({ id, cluster, startedAt }) => ({ id, cluster, startedAt })),
  }));
}
