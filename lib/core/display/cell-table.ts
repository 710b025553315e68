import { deployerOf, isInFlight, timeOf } from '@/lib/core/audit-log/run';
import { type Field, field, needsLook, type Row, type Table } from '@/lib/core/document/document';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { healthPath, runPath } from '@/lib/core/pages/links';
import { troubleOf } from './cell-display';
import { cellView, type CellView } from './cell-view';
import { freshnessDisplayOf } from './freshness';
import { clusterLink, moduleLink } from './run-table';

const MOST_ROWS = 30;

function driftField({ comparison, display }: CellView): Field {
  if (!comparison) return field();
  const { words: label, calm } = comparison;
  if (calm) return field([{ muted: label }]);
  return { ...field([display.compareHref ? { href: display.compareHref, label } : label]), mark: 'differs' };
}

function healthField(cell: Cell): Field {
  if (!cell.latest || cell.state === 'removed') return field();
  const label = cell.health === 'unknown' ? 'not checked' : cell.health;
  return { ...field([{ href: healthPath(cell.cluster, cell.module), label }]), mark: troubleOf(cell) ?? undefined };
}

/** One row or one column of the matrix, with room for detail. */
export function cellTable(
  by: 'Cluster' | 'Module',
  placed: { cluster: ClusterState; cell: Cell }[],
  moment: FleetMoment,
  repo: RepoFacts,
): Table {
  const rows = placed.map(({ cluster, cell }): Row => {
    const view = cellView(cell, moment.asOf);
    const { state, why } = cell;
    const [good, latest] = state === 'unknown' ? [null, null] : [cell.good, cell.latest];
    const info = good && repo.describe(good.commit);
    const { tone, word, note } = freshnessDisplayOf(cluster, moment);
    const tried: RichText = latest && (state === 'failed' || isInFlight(state)) ? [' ', { commit: latest.commit }] : [];
    const trouble = needsLook(view.display.tone) && view.display.tone !== 'differs' ? view.display.tone : undefined;
    return {
      mark: trouble ?? (state === 'unknown' || tone !== 'current' ? 'unknown' : undefined),
      fields: [
        by === 'Module'
          ? field([moduleLink(cell.module)])
          : field([clusterLink(cluster.id)], note && `${word}, ${note}`),
        field([{ status: state, href: latest ? runPath(latest.runId) : undefined }, ...tried]),
        field(good && [{ time: timeOf(good), age: true }]),
        field(good && deployerOf(good)),
        driftField(view),
        field(
          good ? [{ commit: good.commit, info }, { muted: ` ${info?.subject ?? ''}` }] : [{ muted: why ?? 'None' }],
          good && why && withCommands(why),
        ),
        healthField(cell),
      ],
    };
  });
  const columns = [
    by,
    'Latest deploy',
    'Last good deploy',
    'By',
    'Against the baseline',
    'Last good version',
    'Health',
  ];
  const most = by === 'Cluster' ? MOST_ROWS : undefined;
  return { kind: 'table', label: `Versions by ${by.toLowerCase()}`, columns, rows, wide: 5, most };
}
