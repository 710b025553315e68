import { groupBy } from '@/lib/core/collections/lists';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { urgencyOf } from './grid';

/** Up to here every cluster has its column, in promotion order. */
const MOST_UNFOLDED = 16;
/** Beside a folded environment's summary. */
const MOST_SINGLED_OUT = 2;
/** An environment this small gains nothing by folding. */
const SMALL_ENVIRONMENT = 3;
export const COLUMNS_PER_PAGE = 24;

/** A column of a large fleet's matrix. The numbers are places among the grid's own columns. */
export type Slot = { cluster: number } | { environment: string; clusters: number[] };

export interface Folding {
  slots: Slot[];
  /** Set when one environment, or a search, has more clusters than a page holds. */
  paging: { page: number; pages: number } | null;
  /** Clusters stand by urgency, not in the file's order. */
  problemsFirst: boolean;
}

interface Wanted {
  /** Every cluster has a column, on as many pages as that takes. */
  unfolded: boolean;
  /** Unfolded, a large fleet then leaves out the clusters that need no look. */
  differences?: boolean;
  page: number;
}

/** Keeps the matrix readable at any size: environments fold into a summary, and problems come first. */
export function fold(columns: readonly ClusterState[], { unfolded, differences, page: wantedPage }: Wanted): Folding {
  if (columns.length <= MOST_UNFOLDED) {
    return { slots: columns.map((_, cluster) => ({ cluster })), paging: null, problemsFirst: false };
  }
  const ranked = columns.map((state, cluster) => ({ cluster, urgency: urgencyOf(state), state }));
  const environments = [...groupBy(ranked, ({ state }) => state.environment)];
  for (const [, members] of environments) members.sort((a, b) => a.urgency - b.urgency || a.cluster - b.cluster);
  if (unfolded) {
    const all = environments
      .flatMap(([, members]) => members)
      .flatMap(({ cluster, urgency }) => (differences && urgency === Infinity ? [] : [{ cluster }]));
    const pages = Math.max(1, Math.ceil(all.length / COLUMNS_PER_PAGE));
    const page = Math.min(wantedPage, pages);
    const slots = all.slice((page - 1) * COLUMNS_PER_PAGE, page * COLUMNS_PER_PAGE);
    return { slots, paging: pages > 1 ? { page, pages } : null, problemsFirst: true };
  }
  const slots = environments.flatMap(([environment, members]): Slot[] => {
    const singles = members.map(({ cluster }) => ({ cluster }));
    if (members.length <= SMALL_ENVIRONMENT) return singles;
    const troubled = members.filter(({ urgency }) => urgency !== Infinity).length;
    const summary = { environment, clusters: members.map(({ cluster }) => cluster) };
    return [summary, ...singles.slice(0, Math.min(troubled, MOST_SINGLED_OUT))];
  });
  return { slots, paging: null, problemsFirst: true };
}
