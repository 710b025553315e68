import { once } from 'node:events';
import { createServer } from 'node:http';
import { publishDashboard } from '@/lib/server/current-dashboard';
import type { SourceFlags } from '@/lib/server/flags';
import { listen, localUrl } from '@/lib/server/http/listen';
import { openPages } from '@/lib/server/http/pages';
import { applyPolicy } from '@/lib/server/http/policy';
import { sendJson } from '@/lib/server/http/respond';
import { log } from '@/lib/server/log';
import { openDashboard } from '@/lib/server/open-dashboard';

export interface ServeFlags extends SourceFlags {
  host: string;
  port: number;
  logLevel: string;
}

export async function serve(flags: ServeFlags): Promise<number> {
  log.level = flags.logLevel;
  const server = createServer();
  const address = await listen(server, flags.host, flags.port);
  const dashboard = await openDashboard(flags, { serving: true });
  publishDashboard(dashboard);
  const pages = await openPages(address);
  server.on('request', (request, response) => {
    applyPolicy(request, response);
    if (request.url === '/healthz') sendJson(response, 200, { status: 'ok' });
    else if (request.url === '/readyz') sendJson(response, dashboard.ready ? 200 : 503, {});
    else void pages(request, response);
  });
  const url = localUrl(address);
  log.info({ url }, `Serving at ${url}`);
  await Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  server.close();
  server.closeAllConnections();
  await dashboard.close();
  return 0;
}
