import { setFlagsFromString } from 'node:v8';
import { log } from '@/lib/adapters/log/log';
import type { Dashboard } from '@/lib/server/dashboard';
import type { SourceFlags } from '@/lib/server/flags';
import { openGate } from '@/lib/server/gate/open-gate';
import { takeGateSecrets } from '@/lib/server/gate/secrets';
import type { AuthSettings } from '@/lib/server/gate/settings';
import { Api } from '@/lib/server/http/api';
import { captureConsole } from '@/lib/server/http/capture-console';
import { createFront } from '@/lib/server/http/front';
import { listen, localUrl } from '@/lib/server/http/listen';
import { setPageStatus, startNext } from '@/lib/server/http/next-app';
import { publish } from '@/lib/server/published';

export interface ServeFlags extends SourceFlags {
  host: string;
  port: number;
  auth?: AuthSettings['mode'];
  publicUrl?: string;
  logLevel: string;
}

const STOP_DEADLINE_MS = 4500;

/** Keeps listening: under `npm start` one Ctrl-C arrives twice, and the second must not cut the first short. */
function stopSignal(): Promise<void> {
  const signalled = new Promise<void>((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  return signalled.then(() => {
    setTimeout(() => {
      log.error('Could not stop in time, and gave up. The archive recovers at the next start.');
      process.exit(1);
    }, STOP_DEADLINE_MS).unref();
  });
}

/** Other settings follow an edit of the clusters file, so one would expect these to. */
function warnOfLoginChanges({ store, sources }: Dashboard): void {
  const current = (): string =>
    JSON.stringify([sources.configuration.settings.auth, sources.configuration.settings.publicUrl]);
  let known = current();
  store.onChange(() => {
    if (current() !== known)
      log.warn('dashboard.auth or publicUrl has changed. Restart, or the login keeps the old ones.');
    known = current();
  });
}

export async function serve(flags: ServeFlags): Promise<number> {
  log.level = flags.logLevel;
  captureConsole();
  // Left alone, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  const stopped = stopSignal();
  const secrets = await takeGateSecrets(process.env);
  // Before the rest is even loaded, so that a busy port is reported at once.
  const listener = await listen(flags.host, flags.port);
  const { address } = listener;
  const url = localUrl(address);

  const { openDashboard } = await import('@/lib/server/dashboard');
  // Next loads while a large clusters file is parsed on another thread.
  const [dashboard, next] = await Promise.all([
    openDashboard(flags, { serving: true, localUrl: url }),
    startNext(address),
  ]);
  try {
    const { store, sources, features } = dashboard;
    const { settings } = sources.configuration;
    const publicUrl = flags.publicUrl ?? settings.publicUrl;
    const auth = { ...settings.auth, mode: flags.auth ?? settings.auth?.mode };
    const gate = await openGate({ address, publicUrl, auth, secrets, signOuts: sources.archive?.signOuts });
    const { routesOf } = await import('@/lib/server/features');
    publish({ ...features, api: new Api(routesOf(features), store), setPageStatus });
    listener.answerWith(createFront(gate, next));
    log.info({ url, publicUrl, auth: auth.mode }, `Serving at ${url}${publicUrl ? `, for ${publicUrl}` : ''}`);
    warnOfLoginChanges(dashboard);
    await stopped;
    await listener.close();
  } finally {
    await dashboard.close();
  }
  const loss = dashboard.sources.archive?.loss;
  if (loss) log.error(loss);
  log.info('Stopped');
  return loss ? 1 : 0;
}
