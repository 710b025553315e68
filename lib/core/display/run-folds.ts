import { isInFlight } from '@/lib/core/audit-log/run';
import { type Group, groupBy } from '@/lib/core/collections/lists';
import { counted } from '@/lib/core/text/words';
import { DAY } from '@/lib/core/time/time';
import type { RunFold, RunRow } from './run-row';

const FEWEST_TRIES = 3;

function foldOf([newest, ...earlier]: Group<RunRow>): RunFold {
  const failed = earlier.filter(({ status }) => status === 'failed').length;
  const words = `${counted(earlier.length, 'earlier try', 'earlier tries')}${failed ? `, ${failed} failed` : ''}`;
  return { id: newest.id, earlier: earlier.map(({ id }) => id), words };
}

/** One person's tries at one module, until a day's pause or anyone's other deploy of it there. Rows come newest first. */
export function foldsOf(rows: readonly RunRow[]): RunFold[] {
  const series: Group<RunRow>[] = [];
  for (const onCluster of groupBy(rows, ({ cluster }) => cluster).values()) {
    const open = new Map<string, Group<RunRow>>();
    for (const row of onCluster) {
      const tries = open.get(row.subject);
      const later = tries?.at(-1);
      if (row.kind === 'deploy') open.clear();
      else if (later?.user === row.user && later.startedAt - row.startedAt <= DAY && !needsLook(row)) tries?.push(row);
      else {
        const begun: Group<RunRow> = [row];
        series.push(begun);
        open.set(row.subject, begun);
      }
    }
  }
  return series.filter(({ length }) => length >= FEWEST_TRIES).map(foldOf);
}

function needsLook({ status, followUp }: RunRow): boolean {
  return isInFlight(status) || followUp?.kind === 'open';
}
