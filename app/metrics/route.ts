import { currentDashboard } from '@/lib/server/current-dashboard';
import { METRICS_CONTENT_TYPE, metricsText } from '@/lib/server/metrics/metrics-text';

export const dynamic = 'force-dynamic';

export async function GET(): Promise<Response> {
  const dashboard = currentDashboard();
  const text = await metricsText({
    fleet: dashboard.fleet(),
    demo: dashboard.demo !== null,
    warnings: dashboard.warnings,
    waitingAlerts: dashboard.alerts.waiting(),
  });
  return new Response(text, { headers: { 'Content-Type': METRICS_CONTENT_TYPE, 'Cache-Control': 'no-store' } });
}
