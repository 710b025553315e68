import { remember } from '@/lib/core/collections/remember';
import type { FleetStore } from '@/lib/core/feature/feature';
import { clusterRuns } from '@/lib/core/fleet/cluster-runs';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { MINUTE } from '@/lib/core/time/time';
import { type Insights, insightsOf } from './insights';

/** Trends over this many attempts take a while to work out, and one more deploy doesn't show in them. */
const MANY_SAMPLES = 50_000;
const KEPT_FOR = MINUTE;

const kept = new WeakMap<FleetStore, Map<string, Insights>>();

export function findInsights(
  store: FleetStore,
  moment: FleetMoment,
  { environment, period }: { environment?: string; period: number },
): Insights {
  const recent = remember(kept, store, () => new Map<string, Insights>());
  for (const [key, { to }] of recent) if (store.now() - to >= KEPT_FOR) recent.delete(key);
  const key = `${period} ${environment ?? ''}`;
  const earlier = moment.past ? undefined : recent.get(key);
  if (earlier) return earlier;

  const clusters = moment.known.map((known) => clusterRuns(moment, known));
  const insights = insightsOf(clusters, { environment: environment ?? null, weeks: period, now: moment.asOf });
  const isCostly = insights.durations.reduce((sum, { samples }) => sum + samples, 0) >= MANY_SAMPLES;
  if (isCostly && !moment.past && store.ready) recent.set(key, insights);
  return insights;
}
