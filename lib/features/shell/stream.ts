import type { FleetStore, Site, Warnings } from '@/lib/core/feature/feature';
import { withoutAcknowledged } from '@/lib/core/fleet/acknowledged';
import type { ShellStatus } from '@/lib/core/pages/live';
import type { Seconds } from '@/lib/core/time/time';

export interface ShellNeeds {
  store: FleetStore;
  warnings: Warnings;
  site: Site;
}

export function shellStatus({ store, warnings, site }: ShellNeeds, at?: Seconds): ShellStatus {
  const { clusters } = store.moment(at).fleet();
  return {
    demo: site.demo,
    openFailures: clusters.reduce((sum, cluster) => sum + withoutAcknowledged(cluster).failures.length, 0),
    warnings: warnings.all,
  };
}

/** Often enough for proxies to keep the connection, and for the browser to notice a silent one. */
const HEARTBEAT_MS = 10_000;
/** A reader this far behind has stopped reading. */
const MOST_UNREAD = 200;

/** Server-sent events: a plain message per change, `status` for the page's frame, and `alive` in between. */
export function changeStream(needs: ShellNeeds, signal: AbortSignal): Response {
  const encoder = new TextEncoder();
  let stop = (): void => {};
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const end = (): void => {
        stop();
        controller.close();
      };
      const send = (text: string): void => {
        if ((controller.desiredSize ?? 0) < -MOST_UNREAD) end();
        else controller.enqueue(encoder.encode(text));
      };
      let lastStatus = '';
      const announce = (): void => {
        const status = JSON.stringify(shellStatus(needs));
        const news = status === lastStatus ? '' : `event: status\ndata: ${status}\n\n`;
        lastStatus = status;
        send(`data: {"version":${needs.store.version}}\n\n${news}`);
      };
      const stopListening = needs.store.onChange(announce);
      const heartbeat = setInterval(() => send('event: alive\ndata: {}\n\n'), HEARTBEAT_MS).unref();
      stop = () => {
        stopListening();
        clearInterval(heartbeat);
        signal.removeEventListener('abort', end);
      };
      signal.addEventListener('abort', end);
      if (signal.aborted) end();
      else announce();
    },
    cancel: () => stop(),
  });
  const headers = {
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-store, no-transform',
    'x-accel-buffering': 'no',
  };
  return new Response(body, { headers });
}
