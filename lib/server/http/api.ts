import { log } from '@/lib/adapters/log/log';
import { JSON_TYPE, type Route, TextBody } from '@/lib/core/api/route';
import { isRequestError, notFound, RequestError } from '@/lib/core/errors/errors';
import type { FleetStore } from '@/lib/core/feature/feature';
import { decodeViewer, VIEWER_HEADER } from '@/lib/core/pages/viewer';

const MOST_KEPT = 200;
const PIECE_BYTES = 256 * 1024;
export const RETRY_SOON = { 'retry-after': '5' };

/** A fault of our own is logged, and not shown. */
function errorResponse(error: unknown, headers: Record<string, string> = {}): Response {
  if (!isRequestError(error)) log.error({ err: error }, 'A request failed');
  const { status, code, message } = isRequestError(error)
    ? error
    : { status: 500, code: 'internal', message: "The dashboard couldn't answer. Its log says why." };
  return new Response(JSON.stringify({ error: { code, message } }), {
    status,
    headers: { 'content-type': JSON_TYPE, 'cache-control': 'no-store', ...(status === 503 && RETRY_SOON), ...headers },
  });
}

/** A response would copy a whole array for each reader, and hold it for as long as that one is slow. */
function inPieces(bytes: Uint8Array): ReadableStream<Uint8Array> {
  let sent = 0;
  return new ReadableStream({
    pull: (stream) =>
      sent < bytes.length ? stream.enqueue(bytes.subarray(sent, (sent += PIECE_BYTES))) : stream.close(),
  });
}

function patternOf(path: string): RegExp {
  return new RegExp(`^${path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`);
}

function healthChecks(store: Pick<FleetStore, 'ready'>): Route[] {
  const readiness = (): object => {
    if (store.ready) return { status: 'ready' };
    throw new RequestError(503, 'not-ready', 'Not every cluster has been tried yet.');
  };
  return [
    { path: '/healthz', answer: () => ({ status: 'ok' }) },
    { path: '/readyz', answer: readiness },
  ];
}

/** What the route handlers under app/ call: it runs a feature's route, and makes a response of its answer or error. */
export class Api {
  readonly routes: Route[];
  private readonly patterns: Map<string, RegExp>;
  private readonly kept = new Map<string, TextBody>();
  private keptVersion = 0;

  constructor(
    routes: Route[],
    private readonly store: Pick<FleetStore, 'version' | 'ready'>,
  ) {
    this.routes = [...healthChecks(store), ...routes];
    this.patterns = new Map(this.routes.map(({ path }) => [path, patternOf(path)]));
  }

  /** Answers with the route that was declared at `path`, such as `/api/v1/runs/{id}`. */
  async answer(path: string, request: Request, pathParams: Record<string, string>): Promise<Response> {
    const atPath = this.routes.filter((route) => route.path === path);
    if (!atPath.length) {
      return errorResponse(notFound('There is no such route. /api/v1/openapi.json lists those that there are.'));
    }
    const route = atPath.find(({ method = 'GET' }) => method === request.method.replace('HEAD', 'GET'));
    if (!route) {
      const allow = atPath.map(({ method = 'GET' }) => method).join(', ');
      return errorResponse(new RequestError(405, 'bad-method', `This route takes ${allow}.`), { allow });
    }
    const params = new URL(request.url).searchParams;
    for (const [name, value] of Object.entries(pathParams)) params.set(name, value);
    try {
      const body = await this.bodyOf(route, params, request);
      if (body instanceof Response) return body;
      const headers = { 'content-type': body.type, 'cache-control': 'no-store' };
      return new Response(inPieces(body.bytes), { headers });
    } catch (error) {
      return errorResponse(error);
    }
  }

  /** The same for views and exports, which share a handler: the first route whose path fits the URL answers. */
  answerByUrl(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const [path = '', pattern] = [...this.patterns].find(([, pattern]) => pattern.test(pathname)) ?? [];
    const found = Object.entries(pattern?.exec(pathname)?.groups ?? {});
    return this.answer(
      path,
      request,
      Object.fromEntries(found.map(([name, part]) => [name, decodeURIComponent(part)])),
    );
  }

  private async bodyOf(route: Route, params: URLSearchParams, request: Request): Promise<TextBody | Response> {
    const { version } = this.store;
    if (version !== this.keptVersion || this.kept.size >= MOST_KEPT) this.kept.clear();
    this.keptVersion = version;
    const kept = this.kept.get(request.url);
    if (kept) return kept;

    const answer = await route.answer(params, {
      body: request.body ?? new Blob().stream(),
      signal: request.signal,
      viewer: decodeViewer(request.headers.get(VIEWER_HEADER)),
    });
    if (answer instanceof Response) return answer;
    const body = answer instanceof TextBody ? answer : new TextBody(JSON_TYPE, JSON.stringify(answer));
    if (route.keptUntilChange && version === this.store.version) this.kept.set(request.url, body);
    return body;
  }
}
