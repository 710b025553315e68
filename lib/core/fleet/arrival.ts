import { BASE } from '@/lib/core/audit-log/event';
import { isDated } from '@/lib/core/catalogue/cluster';
import { listedModules } from '@/lib/core/git/config-keys';
import type { FixTracer } from '@/lib/core/git/fix-tracer';
import { formatUtc } from '@/lib/core/time/time';
import { cellSince, type Since } from './cell-since';
import type { Cell } from './fleet';
import type { FleetMoment } from './fleet-moment';

/** The cells of one cluster whose inputs a commit changes. */
export interface Concerned {
  cluster: string;
  cells: Cell[];
  /** Set where the cluster was last read before the commit was made, so that lacking it says nothing of today. */
  doubt: string | null;
}

export interface Audience {
  /** Every cluster, in promotion order. */
  clusters: Concerned[];
  /** Whether the module was there when the commit was made. */
  existed: (module: string) => boolean;
}

/** Whom a commit concerns. `config` is the clusters file at that commit, or null where it can't be read. */
export function audienceOf(moment: FleetMoment, tracer: FixTracer, config: unknown): Audience {
  const { facts, fix, change } = tracer;
  const columns = moment.fleet().clusters;
  const listThen = (id: string): string[] | null => listedModules(config, facts.namesOf(id));
  const listedThen = new Set(columns.flatMap(({ id, cells }) => listThen(id) ?? cells.map(({ module }) => module)));
  const isOwnFile = (module: string): boolean => change.files.some((file) => file.startsWith(`modules/${module}/`));
  const existed = (module: string): boolean => module === BASE || listedThen.has(module) || isOwnFile(module);

  const clusters = columns.map((cluster): Concerned => {
    const { id, observedAt } = cluster;
    const list = listThen(id);
    // A module that came later, and was never deployed there, has never run without a change to what it shares.
    // One that the commit itself wrote is missing wherever it is listed and not deployed.
    const cameLater = ({ module, good, state }: Cell): boolean =>
      !existed(module) ||
      (!good && state !== 'unknown' && module !== BASE && list?.includes(module) === false && !isOwnFile(module));
    const touched = cluster.cells.filter((cell) => cell.state !== 'removed' && tracer.touches(id, cell.module));
    const isTooOld = observedAt !== null && observedAt < fix.time && isDated(cluster, moment);
    return {
      cluster: id,
      cells: touched.filter((cell) => !cameLater(cell)),
      doubt: isTooOld ? `It was last read at ${formatUtc(observedAt)}, before the commit was made.` : null,
    };
  });
  return { clusters, existed };
}

/**
 * The deploy that brought a commit to a cell: the first of those that have held it since, or else, for a commit that
 * was reverted, the first that descends from it. Null if the last good deploy does neither.
 */
export function arrivalOf(moment: FleetMoment, tracer: FixTracer, cell: Cell): Since | null {
  const { cluster, module } = cell;
  // Asked in one go: the walk back would otherwise wait for git at every step.
  for (const { commit } of moment.history(cluster)?.recorded(module) ?? []) tracer.facts.commit(commit);
  return (
    cellSince(moment, cell, (commit) => tracer.held(cluster, module, commit)) ??
    cellSince(moment, cell, (commit) => tracer.isUnder(commit))
  );
}
