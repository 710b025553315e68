import { z } from 'zod';
import { EXPORT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { noteSentence } from '@/lib/core/display/acknowledged-notes';
import type { Site } from '@/lib/core/feature/feature';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { atParam, requireCluster } from '@/lib/core/api/query';
import { clusterPath } from '@/lib/core/pages/links';
import { cardsTable, cellsTable, runsTable } from '@/lib/core/report/page-tables';
import type { Exportable } from '@/lib/core/report/export-types';
import { laidOut, type Taken, taken } from '@/lib/core/report/exportable';
import { type Tabular, tabularPicture, tabularReport } from '@/lib/core/report/story-table';
import { unseenOf } from '@/lib/core/report/unseen';
import { type ClusterNeeds, clusterView } from './view';

export interface ClusterExportNeeds extends ClusterNeeds {
  site: Site;
  retractedOn: (known: KnownCluster) => string[];
}

async function takeCluster(needs: ClusterExportNeeds, params: URLSearchParams): Promise<Taken<Tabular>> {
  const view = await whenAnswered(needs.repository, () => clusterView(needs, params), EXPORT_PATIENCE_MS);
  const { asOf, past, id, heading, summary, freshness, cards, cells, commits, rows, findings, gaps } = view;
  const moment = needs.store.moment(past ? asOf : null);
  const state = moment.state(id);
  const datedAs = (): string | null => (freshness.tone === 'current' ? null : freshness.word);
  const tables = [
    cardsTable(cards),
    cellsTable({ title: 'Modules', by: 'module', datedAs }, cells, commits),
    runsTable('Recent runs', rows),
  ];
  const notes = [
    ...view.acknowledged.map(noteSentence),
    ...findings.map(({ message }) => message),
    ...gaps.map(({ text }) => text),
    ...needs.retractedOn(requireCluster(moment, id)).map((text) => `Left out: ${text}`),
  ];
  const own = { title: `Cluster ${id}`, heading, lead: summary ? [summary] : [], filters: null };
  return taken(
    needs.site,
    { asOf, past, tables: tables.filter((table) => table.rows.length > 0), notes },
    { ...own, unseen: unseenOf(state ? [state] : [], moment), path: clusterPath(id) },
  );
}

export function clusterExport(needs: ClusterExportNeeds): Exportable {
  const take = laidOut((params) => takeCluster(needs, params), tabularPicture, tabularReport);
  return { name: 'cluster', path: 'clusters/{id}', parameters: z.object({ id: z.string(), at: atParam }), take };
}
