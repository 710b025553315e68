import { routesOf } from './features';
import { Api } from './http/api';
import { Views } from './views';

/** A `fetch` that the dashboard's routes answer in this process, with no port and no Next. */
export function apiOf({ store, features }) {
  const api = new Api([...new Views({ store, features }).routes, ...routesOf(features)], store);
  return (path: string, init?: RequestInit) => api.answerByUrl(new Request(`http://localhost${path}`, init));
}
