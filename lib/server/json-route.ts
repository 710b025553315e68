import { currentDashboard } from './current-dashboard';
import type { Dashboard } from './dashboard';
import { log } from './log';
import { isRequestError } from './request-error';

/** Answers a question from what the dashboard holds. A route's path parameters come among `params`. */
export type Answerer<Body> = (dashboard: Dashboard, params: URLSearchParams) => Body;

export type Route = (request: Request, context?: { params: Promise<Record<string, string>> }) => Promise<Response>;

const JSON_HEADERS = { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' };

export function errorResponse(error: unknown): Response {
  if (!isRequestError(error)) log.error({ err: error }, 'A request failed');
  const { status, code, message } = isRequestError(error)
    ? error
    : { status: 500, code: 'internal', message: "The dashboard couldn't answer. Its log says why." };
  return Response.json({ error: { code, message } }, { status, headers: JSON_HEADERS });
}

/** A GET route that answers in JSON, errors too. */
export function jsonRoute<Body>(answer: Answerer<Body | Promise<Body>>): Route {
  return async (request, context) => {
    try {
      const params = new URL(request.url).searchParams;
      for (const [name, value] of Object.entries((await context?.params) ?? {})) params.set(name, value);
      return new Response(JSON.stringify(await answer(currentDashboard(), params)), { headers: JSON_HEADERS });
    } catch (error) {
      return errorResponse(error);
    }
  };
}
