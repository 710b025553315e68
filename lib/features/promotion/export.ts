import { EXPORT_PATIENCE_MS, SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { notFound } from '@/lib/core/errors/request-error';
import type { Site } from '@/lib/core/feature/feature';
import type { Exportable, Sheet } from '@/lib/core/report/export-types';
import { laidOut, sheetOf, type Taken, taken } from '@/lib/core/report/exportable';
import { filtersOf } from '@/lib/core/report/filters';
import { withCommands } from '@/lib/core/document/rich-text';
import { type Columns, timeCell } from '@/lib/core/report/sheets';
import { tabularPicture, tabularReport } from '@/lib/core/report/story-table';
import { unseenOf } from '@/lib/core/report/unseen';
import { isoTime } from '@/lib/core/time/time';
import type { PlannedCommit } from './plan';
import type { ModuleShipment } from './shipment';
import { type PromotionNeeds, promotionOf, promotionQuery, type PromotionView, promotionView } from './view';

type Needs = PromotionNeeds & { site: Site };

/** Every row, however many the page showed. */
export function wholeView(needs: PromotionNeeds, params: URLSearchParams, patienceMs: number): Promise<PromotionView> {
  const whole = new URLSearchParams([...params, ['all', '1']]);
  return whenAnswered(needs.repository, () => promotionView(needs, whole), patienceMs);
}

async function takePromotion(needs: Needs, params: URLSearchParams): Promise<Taken<PromotionView>> {
  const view = await wholeView(needs, params, EXPORT_PATIENCE_MS);
  const { words, query } = filtersOf('promotion', params);
  const fleet = needs.store.moment(view.past ? view.asOf : null).fleet();
  const own = { title: 'Ready to promote?', heading: view.heading, lead: withCommands(view.lead), filters: words };
  return taken(needs.site, view, { ...own, unseen: unseenOf(fleet.clusters, fleet), path: '/promotion', query });
}

/** A line for each commit of each module of each cluster; a module that has none to name has one line. */
async function promotionSheet(needs: Needs, params: URLSearchParams): Promise<Sheet> {
  const ask = (): ReturnType<typeof promotionOf> => promotionOf(needs, params);
  const { moment, plan } = await whenAnswered(needs.repository, ask, SCRIPT_PATIENCE_MS);
  // An empty sheet would read as "nothing to ship".
  if (plan.main.state === 'unknown') throw notFound(plan.main.why);
  const planned = new Map(plan.commits.map((commit) => [commit.info, commit]));
  const columns: Columns<{ cluster: string; shipment: ModuleShipment; commit?: PlannedCommit }> = {
    as_of: () => isoTime(moment.asOf),
    main: () => moment.main?.sha,
    cluster: ({ cluster }) => cluster,
    module: ({ shipment }) => shipment.module,
    change: ({ shipment }) => shipment.change,
    from_commit: ({ shipment }) => shipment.from,
    commit: ({ commit }) => commit?.info.sha,
    subject: ({ commit }) => commit?.info.subject,
    author: ({ commit }) => commit?.info.author,
    risk: ({ commit }) => commit?.info.risk,
    staging: ({ commit, shipment }) =>
      commit?.staging.unstaged.includes(shipment.module) ? 'no-staging' : commit?.staging.state,
    staging_since: ({ commit, shipment }) =>
      commit?.staging.unstaged.includes(shipment.module) ? null : timeCell(commit?.staging.soak?.since ?? null),
    why: ({ shipment }) => shipment.why,
  };
  const batches = plan.clusters.map(({ state: { id: cluster }, modules }) =>
    modules.flatMap((shipment) =>
      shipment.commits.length
        ? shipment.commits.map((info) => ({ cluster, shipment, commit: planned.get(info) }))
        : [{ cluster, shipment }],
    ),
  );
  return sheetOf(moment.asOf, columns, batches);
}

export function promotionExport(needs: Needs): Exportable {
  return {
    name: 'promotion',
    path: 'promotion',
    parameters: promotionQuery,
    take: laidOut((params) => takePromotion(needs, params), tabularPicture, tabularReport),
    sheet: { parameters: promotionQuery, take: (params) => promotionSheet(needs, params) },
  };
}
