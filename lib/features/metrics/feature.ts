import { TextBody } from '@/lib/core/api/route';
import type { Feature, FleetStore, Site, Warnings } from '@/lib/core/feature/feature';
import { METRICS_CONTENT_TYPE } from './exposition';
import { metricsText } from './metrics-text';

interface MetricsNeeds {
  store: FleetStore;
  warnings: Warnings;
  site: Site;
  waitingAlerts: () => Map<string, number>;
}

export function metricsFeature({ store, warnings, site, waitingAlerts }: MetricsNeeds): Feature {
  function answer(): TextBody {
    const text = metricsText({
      moment: store.moment(),
      demo: site.demo,
      warnings: warnings.all,
      waitingAlerts: waitingAlerts(),
    });
    return new TextBody(METRICS_CONTENT_TYPE, [...text].join(''));
  }
  return { routes: [{ path: '/metrics', keptUntilChange: true, answer }] };
}
