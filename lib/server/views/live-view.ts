import { withQuery } from '@/lib/domain/links';
import type { Live } from '@/lib/domain/live';
import { currentDashboard } from '@/lib/server/current-dashboard';
import type { Dashboard } from '@/lib/server/dashboard';
import { jsonRoute, type Answerer, type Route } from '@/lib/server/json-route';

/** A page's data. The page renders it on the server; `/api/view/<name>` answers the browser's later requests. */
export interface View<Data> {
  name: string;
  answer: Answerer<Data>;
}

function live<Data>(view: View<Data>, dashboard: Dashboard, params: URLSearchParams): Live<Data> {
  const { version } = dashboard;
  const url = withQuery(`/api/view/${view.name}`, Object.fromEntries(params));
  return { url, version, data: view.answer(dashboard, params) };
}

export function liveView<Data>(view: View<Data>, params: URLSearchParams): Live<Data> {
  return live(view, currentDashboard(), params);
}

export function viewRoute<Data>(view: View<Data>): Route {
  return jsonRoute((dashboard, params) => live(view, dashboard, params));
}
