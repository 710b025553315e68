import type { Route } from '@/lib/core/api/route';
import { remember } from '@/lib/core/collections/remember';
import { notFound, RequestError } from '@/lib/core/errors/request-error';
import type { FleetStore } from '@/lib/core/feature/fleet-store';
import { decodeViewer, VIEWER_HEADER } from '@/lib/core/pages/viewer';
import type { Pause } from '@/lib/core/time/pause';
import type { Exchange } from './exchange';
import { preparePast } from './past-moment';
import { type Reply, replyOf, sendError } from './reply';
import { type Lane, laneOf, tooBusy, type Turns } from './turns';
import { STALL_MS, UnreadReplies } from './unread-replies';

const MOST_KEPT = 200;

function patternOf(path: string): RegExp {
  return new RegExp(`^${path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}/?$`);
}

const isView = ({ path }: Route): boolean => path.startsWith('/api/view/');
/** After a restart every open page connects at once. That is little work, so none stands in line or is refused. */
const isEventStream = ({ operation }: Route): boolean => operation?.body === 'text/event-stream';

/**
 * Answers every route, and says whether the request was for one. None goes through Next, which takes milliseconds for
 * any request and compresses on the main thread.
 */
export function createApi(
  all: Route[],
  store: Pick<FleetStore, 'version' | 'prepared'>,
  turns: Turns,
): (exchange: Exchange) => Promise<boolean> {
  const routes = all.map((route) => ({ route, pattern: patternOf(route.path) }));
  const unread = new UnreadReplies();
  const kept = new Map<string, Promise<Reply>>();
  let keptVersion = 0;

  function routeFor({ request, response, path, query }: Exchange): Route {
    const atPath = routes.filter(({ pattern }) => pattern.test(path));
    if (!atPath.length) throw notFound('There is no such route. /api/v1/openapi.json lists those that there are.');
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const found = atPath.find(({ route }) => (route.method ?? 'GET') === method);
    if (!found) {
      const allow = [...new Set(atPath.map(({ route }) => route.method ?? 'GET'))].join(', ');
      response.setHeader('allow', allow);
      throw new RequestError(405, 'bad-method', `This route takes ${allow}.`);
    }
    for (const [name, value] of Object.entries(found.pattern.exec(path)?.groups ?? {})) {
      query.set(name, decodeURIComponent(value));
    }
    return found.route;
  }

  function work(route: Route, lane: Lane, { request, response, query }: Exchange): Promise<Reply> {
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const viewer = decodeViewer(request.headers[VIEWER_HEADER]?.toString() ?? null);
    const answer = async (pause: Pause): Promise<Reply> =>
      replyOf(await route.answer(query, { body: request, signal: gone.signal, viewer, pause }), pause);
    if (isEventStream(route)) return answer(() => Promise.resolve());
    unread.admit(lane);
    return turns.take(lane, async (pause) => {
      // Others may be waiting for one that is kept.
      if (gone.signal.aborted && !route.keptUntilChange) throw tooBusy('The client has left.');
      unread.admit(lane);
      await preparePast(store, query, pause);
      return answer(pause);
    });
  }

  function workOnce(route: Route, lane: Lane, exchange: Exchange): Promise<Reply> {
    if (keptVersion !== store.version || kept.size >= MOST_KEPT) kept.clear();
    keptVersion = store.version;
    const url = exchange.request.url ?? '';
    return remember(kept, url, () =>
      work(route, lane, exchange).catch((error: unknown) => {
        kept.delete(url);
        throw error;
      }),
    );
  }

  return async (exchange) => {
    const { path, query, response } = exchange;
    if (!path.startsWith('/api/') && !routes.some(({ pattern }) => pattern.test(path))) return false;
    let reply: Reply;
    try {
      const route = routeFor(exchange);
      const lane = laneOf(route.path, query, isView(route));
      reply = await (route.keptUntilChange ? workOnce : work)(route, lane, exchange);
      unread.add(lane, response, reply);
    } catch (error) {
      sendError(exchange, error);
      return true;
    }
    response.setTimeout(STALL_MS);
    await reply.send(exchange);
    return true;
  };
}
