import { routesOf } from './features';
import { Api } from './http/api';

/** A `fetch` that the dashboard's routes answer in this process, with no port and no Next. */
export function apiOf({ store, features }) {
  const api = new Api(routesOf(features), store);
  return (path: string, init?: RequestInit) => api.answerByUrl(new Request(`http://localhost${path}`, init));
}
