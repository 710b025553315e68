import { gapsWithin } from '@/lib/domain/gaps';
import { insightsHeadline } from '@/lib/domain/insights/headline';
import type { Insights } from '@/lib/domain/insights/insights';
import { readQuery } from '@/lib/server/api/query';
import { findInsights } from '@/lib/server/repo/find-insights';
import { environmentsOf } from '@/lib/server/repo/rollouts';
import { insightsQuery } from '@/lib/server/repo/schemas';
import type { View } from './live-view';

export interface InsightsData extends Insights {
  past: boolean;
  headline: string;
  detail: string;
  environment: string | null;
  environments: string[];
  /** How many clusters have never been read, and how many others have lost records in the period. */
  unread: number;
  incomplete: number;
}

export const insightsView: View<InsightsData> = {
  name: 'insights',
  answer(dashboard, params) {
    const query = readQuery(insightsQuery, params);
    const { environment } = query;
    const moment = dashboard.moment(query.at);
    const insights = findInsights(dashboard, moment, query);
    const dropped = gapsWithin(moment.gaps({ environment }), insights).filter(({ kind }) => kind === 'dropped');
    const clusters = moment.fleet().clusters.filter((one) => !environment || one.environment === environment);
    return {
      ...insights,
      ...insightsHeadline(insights, environment ?? null),
      past: moment.past,
      environment: environment ?? null,
      environments: environmentsOf(moment, environment),
      unread: clusters.filter(({ observedAt }) => observedAt === null).length,
      incomplete: new Set(dropped.map(({ cluster }) => cluster)).size,
    };
  },
};
