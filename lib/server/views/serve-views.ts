import { gzipSync } from 'node:zlib';
import type { Dashboard } from '@/lib/server/dashboard';
import type { Handler } from '@/lib/server/http/pages';
import { acceptsGzip, errorAnswer, JSON_HEADERS } from '@/lib/server/json-route';
import { ALL_VIEWS } from './all-views';
import { answerLive } from './live-view';

const MOST_KEPT = 200;

interface Answer {
  status: number;
  plain: Buffer;
  gzipped?: Buffer;
}

/**
 * Answers `/api/view/<name>`, and hands all else to `pages`. Every open page asks after every change, so each answer
 * is worked out and compressed once, and never goes through Next, which takes milliseconds for any request.
 */
export function withViews(dashboard: Dashboard, pages: Handler): Handler {
  const views = new Map(ALL_VIEWS.map((view) => [`/api/view/${view.name}`, view]));
  const kept = new Map<string, Answer>();
  let keptVersion = 0;

  return async (request, response) => {
    const url = request.url ?? '';
    const [path = ''] = url.split('?', 1);
    const view = request.method === 'GET' && views.get(path);
    if (!view) return pages(request, response);

    if (keptVersion !== dashboard.version || kept.size >= MOST_KEPT) kept.clear();
    keptVersion = dashboard.version;
    let answer = kept.get(url);
    if (!answer) {
      const encode = (status: number, body: unknown): Answer => ({ status, plain: Buffer.from(JSON.stringify(body)) });
      try {
        answer = encode(200, answerLive(view, dashboard, new URLSearchParams(url.slice(path.length))));
      } catch (error) {
        const { status, body } = errorAnswer(error);
        answer = encode(status, body);
      }
      kept.set(url, answer);
    }
    const gzip = acceptsGzip(request);
    response.writeHead(answer.status, { ...JSON_HEADERS, ...(gzip && { 'content-encoding': 'gzip' }) });
    response.end(gzip ? (answer.gzipped ??= gzipSync(answer.plain, { level: 3 })) : answer.plain);
  };
}
