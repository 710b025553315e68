import type { Dashboard } from './dashboard';
import type { Api } from './http/api';

/** What the pages and route handlers use of the running server. */
type Published = Pick<Dashboard['features'], 'pages' | 'shell'> & { api: Api; setPageStatus(status: number): void };

// Next bundles app/ apart from the server, so a module's own variable would not be shared between them.
const KEY = Symbol.for('osdc-deploy-audit.server');
const shared = globalThis as { [KEY]?: Published };

export function publish(server: Published): void {
  shared[KEY] = server;
}

export function published(): Published {
  const server = shared[KEY];
  if (!server) throw new Error('There is no fleet to show. Start the server with: deploy-audit serve, or npm run dev');
  return server;
}
