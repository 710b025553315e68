import { z } from 'zod';
import { judgeObject } from '@/lib/core/workloads/object-health';
import type { Resource } from '@/lib/core/workloads/resource';

export const tableSchema = z.object({
  metadata: z.object({ resourceVersion: z.string() }),
  columnDefinitions: z.array(z.object({ name: z.string(), description: z.string().default('') })).nullish(),
  rows: z.array(z.object({ cells: z.tuple([z.string()], z.unknown()) })).nullable(),
});

export type Table = z.output<typeof tableSchema>;
type Cells = NonNullable<Table['rows']>[number]['cells'];

const DAEMON_SET_COUNTS = ['Desired', 'Current', 'Ready', 'Up-to-date', 'Available'];
/** The columns in which a custom kind says how it is. ARC's `State` became `Phase` in 0.14. */
const VERDICT_COLUMNS = ['Ready', 'Fallback', 'Phase', 'State'];
/** What a DaemonSet's row doesn't show. A change to any of it moves no count, and so is read anyway. */
const UNSHOWN = {
  ...{ namespace: '', name: '', createdAt: null, deletingSince: null, managers: [], statusAt: null },
  ...{ paused: false, keepsOldPods: false, observed: true, unavailableSince: null },
  ...{ writtenAt: null, deadlineSeconds: null, deadlineExceeded: false },
};

interface Status {
  all: string;
  /** As much of it as our rules go by. */
  gist: string;
}

/**
 * Tells the events that are worth reading an object for from those that aren't. One write changes an object's status
 * or the rest of it, never both. So a row whose status columns have moved says that nothing else has.
 */
export class Rows {
  private readonly columns: string[];
  private readonly statusColumns: number[];
  /** Null for a name that several namespaces hold, since a row doesn't say whose it is. */
  private readonly statuses = new Map<string, Status | null>();

  constructor(
    private readonly resource: Resource,
    { columnDefinitions, rows }: Table,
  ) {
    const definitions = columnDefinitions ?? [];
    this.columns = definitions.map(({ name }) => name);
    // The server describes a custom kind's column by its JSONPath.
    const isStatus = ({ name, description }: (typeof definitions)[number]): boolean =>
      resource === 'daemonsets.apps' ? DAEMON_SET_COUNTS.includes(name) : description.includes('format): .status.');
    this.statusColumns = definitions.flatMap((column, index) => (isStatus(column) ? [index] : []));
    for (const { cells } of rows ?? []) this.isNews('ADDED', cells);
  }

  isNews(type: 'ADDED' | 'MODIFIED' | 'DELETED', cells: Cells): boolean {
    const [name] = cells;
    const before = this.statuses.get(name);
    if (before === null || this.statusColumns.length === 0) return true;
    if (type === 'DELETED') {
      this.statuses.delete(name);
      return true;
    }
    const status = this.statusIn(cells);
    this.statuses.set(name, type === 'ADDED' && before ? null : status);
    return type === 'ADDED' || !before || before.all === status.all || before.gist !== status.gist;
  }

  private statusIn(cells: Cells): Status {
    const all = this.statusColumns.map((index) => String(cells[index])).join();
    const cell = (column: string): unknown => cells[this.columns.indexOf(column)];
    if (this.resource !== 'daemonsets.apps') return { all, gist: VERDICT_COLUMNS.map(cell).join() };
    const count = (column: string): number => Number(cell(column));
    const { state, progress } = judgeObject({
      ...{ ...UNSHOWN, kind: 'DaemonSet' as const, desired: count('Desired'), available: count('Available') },
      ...{ total: count('Current'), updated: count('Up-to-date') },
    });
    return { all, gist: `${state} ${progress}` };
  }
}
