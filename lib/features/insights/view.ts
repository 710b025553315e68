import { gapsWithin } from '@/lib/core/audit-log/gaps';
import { knownNames, readFilters } from '@/lib/core/display/known-names';
import type { FleetStore } from '@/lib/core/feature/fleet-store';
import { capitalized, spelled } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { EVERY_ENVIRONMENT, insightsQuery } from './api';
import { type Chart, chartsOf } from './charts';
import { findInsights } from './find-insights';
import { insightsHeadline } from './headline';
import { DEFAULT_WEEKS } from './insights';

export interface InsightsData {
  asOf: Seconds;
  past: boolean;
  headline: string;
  detail: string;
  charts: Chart[];
  /** What the figures leave out. */
  caveats: string[];
}

export interface InsightsPageView extends InsightsData {
  /** What the page made of its link, as the API and the exports take it. */
  shown: { environment: string };
  defaults: { environment: string; period: string };
  /** Those besides the default. */
  environments: string[];
}

export function insightsView(store: FleetStore, params: URLSearchParams): InsightsData {
  const query = readFilters(store, insightsQuery, params);
  const { environment } = query;
  const moment = store.moment(query.at);
  const insights = findInsights(store, moment, query);
  const dropped = gapsWithin(moment.gaps({ environment }), insights).filter(({ kind }) => kind === 'dropped');
  const unread = moment
    .matching({ environment })
    .filter(({ memory, retired }) => !retired && memory.observedAt === null).length;
  const incomplete = new Set(dropped.map(({ cluster }) => cluster)).size;
  const caveats = [
    unread && `The audit log of ${spelled(unread, 'cluster')} has never been read.`,
    incomplete &&
      `${capitalized(spelled(incomplete, 'cluster'))} dropped records before we saw them, so counts may be low.`,
  ];
  return {
    asOf: insights.to,
    past: moment.past,
    ...insightsHeadline(insights, environment ?? null),
    charts: chartsOf({ ...insights, past: moment.past, environment: environment ?? null }),
    caveats: caveats.flatMap((caveat) => caveat || []),
  };
}

/** The page opens on prod: staging's experiments would drown its figures. */
export function insightsPageView(store: FleetStore, params: URLSearchParams): InsightsPageView {
  const choices = [...knownNames(store.moment(), 'environment'), EVERY_ENVIRONMENT];
  const usual = choices.includes('prod') ? 'prod' : EVERY_ENVIRONMENT;
  const shown = { environment: params.get('environment')?.trim() || usual };
  return {
    ...insightsView(store, new URLSearchParams({ ...Object.fromEntries(params), ...shown })),
    shown,
    defaults: { environment: usual, period: `${DEFAULT_WEEKS} weeks` },
    environments: choices.filter((choice) => choice !== usual),
  };
}
