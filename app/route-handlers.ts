import { published } from '@/lib/server/published';

type Handler = (request: Request, context: { params: Promise<object> }) => Promise<Response>;
type Handlers = Record<'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS', Handler>;

/** A route handles every method, since Next's own refusal of a wrong one has no body to say what is right. */
function forEveryMethod(handler: Handler): Handlers {
  return { GET: handler, POST: handler, PUT: handler, PATCH: handler, DELETE: handler, OPTIONS: handler };
}

/** The handlers of the route that a feature declares at `path`. The server has checked the login before they run. */
export function handlersOf(path: string): Handlers {
  return forEveryMethod(async (request, { params }) => published().api.answer(path, request, { ...(await params) }));
}

/** The handlers of a family of routes, one for each page, so that a new page needs no file of its own here. */
export function handlersByUrl(): Handlers {
  return forEveryMethod((request) => published().api.answerByUrl(request));
}
