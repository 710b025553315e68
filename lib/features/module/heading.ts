import { troubleOf } from '@/lib/core/display/cell-display';
import type { Cell } from '@/lib/core/fleet/fleet';
import { listed, spelled } from '@/lib/core/text/words';

/** Worst first. */
const NEWS = [
  ['failed', 'failed on'],
  ['broken', 'is broken on'],
  ['degraded', 'is degraded on'],
  ['stale', 'is stale on'],
  ['running', 'is being deployed to'],
] as const;

/** The one sentence on top of a module's page. */
export function moduleHeading(module: string, cells: Cell[]): string {
  const where = (holds: (cell: Cell) => boolean): string | null => {
    const ids = cells.filter(holds).map(({ cluster }) => cluster);
    return ids.length > 1 ? spelled(ids.length, 'cluster') : (ids[0] ?? null);
  };
  const news = NEWS.flatMap(([kind, verb]) => {
    const places = where((cell) => cell.state === kind || troubleOf(cell) === kind);
    return places ? `${verb} ${places}` : [];
  });
  if (news.length) return `${module} ${listed(news)}.`;
  const completed = where(({ state }) => state === 'ok');
  if (completed) return `${module} last completed on ${completed}.`;
  if (cells.every(({ state }) => state === 'removed')) return `${module} is no longer configured here.`;
  return `No deploy of ${module} is on record here.`;
}
