import type { Dashboard } from './dashboard';

// Next loads its own copies of our modules, so the one dashboard lives where both can find it.
const KEY = Symbol.for('osdc-deploy-audit.dashboard');
const shared = globalThis as { [KEY]?: Dashboard };

export function publishDashboard(dashboard: Dashboard): void {
  shared[KEY] = dashboard;
}

export function currentDashboard(): Dashboard {
  const dashboard = shared[KEY];
  if (!dashboard) throw new Error('The pages have no fleet to show. Start them with: deploy-audit serve');
  return dashboard;
}
