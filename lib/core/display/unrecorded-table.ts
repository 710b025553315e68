import { field, type Row, type Table } from '@/lib/core/document/document';
import type { Unrecorded } from '@/lib/core/fleet/unrecorded';
import type { Seconds } from '@/lib/core/time/time';
import { clusterLink } from './run-table';

function rowOf(one: Unrecorded, periodFrom: Seconds): Row {
  const { cluster, kind, message, from, to, firstSeen, unchecked, jobUrl } = one;
  const what = field(jobUrl ? [message, ' ', { href: jobUrl, label: 'Its job' }] : message);
  return {
    fields: [
      field([{ time: from, whole: true }], firstSeen && 'first seen', from < periodFrom && 'before the window'),
      field([clusterLink(cluster)]),
      { ...what, mark: kind === 'unhealthy' ? 'failed' : 'differs' },
      to === null
        ? field([{ strong: 'Still so' }])
        : field(to > from && [{ time: to, whole: true }], unchecked && 'when we could no longer look'),
    ],
  };
}

/** Changes by hand, drains and outages, in a period that begins at `from`. */
export function unrecordedTable(all: Unrecorded[], from: Seconds): Table {
  return { kind: 'table', columns: ['When', 'Cluster', 'What', 'Until'], rows: all.map((one) => rowOf(one, from)) };
}
