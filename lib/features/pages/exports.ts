import { setImmediate as nextTurn } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { pictureOf } from '@/lib/adapters/canvas/layout';
import type { Painter } from '@/lib/adapters/canvas/painter';
import { EXPORT_PATIENCE_MS, SCRIPT_PATIENCE_MS } from '@/lib/adapters/git/when-answered';
import type { Route } from '@/lib/core/api/route';
import { htmlOf } from '@/lib/core/document/html';
import { markdownOf } from '@/lib/core/document/markdown';
import { outlineOf } from '@/lib/core/document/outline';
import type { Page, Sheet } from '@/lib/core/document/page';
import { inert } from '@/lib/core/document/sheet';
import { notFound, RequestError } from '@/lib/core/errors/errors';
import { capitalized, listed } from '@/lib/core/text/words';
import { isoTime, type Seconds } from '@/lib/core/time/time';
import { namesInPath, showAsSheet, type ShowNeeds, showOnPaper } from './show';

/** Other requests get a turn between the batches. */
export function csvStream({ header, batches }: Sheet): ReadableStream<Uint8Array> {
  // Without the byte order mark, Excel reads UTF-8 as a Windows code page.
  const encode = (rows: unknown[][], bom = false): Uint8Array =>
    Buffer.from(stringify(rows, { bom, record_delimiter: 'windows', quoted_match: /[\r\n]/ }));
  return new ReadableStream({
    start: (controller) => controller.enqueue(encode([header], true)),
    async pull(controller) {
      await nextTurn();
      const batch = await batches.next();
      if (batch.done) controller.close();
      else controller.enqueue(encode(batch.value.map((row) => row.map(inert))));
    },
  });
}

type ExportNeeds = ShowNeeds & { painter: Pick<Painter, 'busy' | 'paint'> };

export interface CopiedReport {
  markdown: string;
  html: string;
}

const FORMATS = {
  png: { name: 'Png', words: 'as a picture', type: 'image/png' },
  md: { name: 'Markdown', words: 'for an incident doc', type: 'text/markdown' },
  csv: { name: 'Csv', words: 'for a spreadsheet', type: 'text/csv' },
} as const;
type Format = keyof typeof FORMATS;

const EVERY_FORMAT = Object.keys(FORMATS) as Format[];
const filePath = ({ name, path }: Page): string => path.slice(1) || name;

async function bodyOf(
  needs: ExportNeeds,
  page: Page,
  format: Format,
  params: URLSearchParams,
): Promise<{ asOf: Seconds; body: BodyInit }> {
  if (format === 'csv') {
    const sheet = await showAsSheet(needs, page, params, SCRIPT_PATIENCE_MS);
    return { asOf: sheet.asOf, body: csvStream(sheet) };
  }
  const shown = await showOnPaper(needs, page, params, EXPORT_PATIENCE_MS);
  if (format === 'md') return { asOf: shown.asOf, body: markdownOf(outlineOf(shown)) };
  if (needs.painter.busy) {
    throw new RequestError(503, 'busy', 'Too many pictures are waiting to be painted. Try again in a few seconds.');
  }
  return { asOf: shown.asOf, body: await needs.painter.paint(pictureOf(shown)) };
}

function fileRoute(needs: ExportNeeds, page: Page, format: Format): Route {
  const { name, words, type } = FORMATS[format];
  return {
    path: `/api/v1/export/${filePath(page)}.${format}`,
    operation: {
      id: `export${capitalized(page.name)}${name}`,
      summary: `The ${page.name}, ${words}`,
      parameters: page.query,
      body: type,
    },
    async answer(params) {
      const { asOf, body } = await bodyOf(needs, page, format, params);
      const about =
        page.name === 'run'
          ? (params.get('id') ?? '')
          : [page.name, ...namesInPath(page).map((name) => params.get(name)), isoTime(asOf).replaceAll(':', '')].join(
              '-',
            );
      const file = `deploy-audit-${needs.site.demo ? 'demo-' : ''}${about.replace(/[^\w.-]+/g, '-').slice(0, 150)}.${format}`;
      const headers = {
        'content-type': format === 'png' ? type : `${type}; charset=utf-8`,
        'content-disposition': `${format === 'csv' ? 'attachment' : 'inline'}; filename="${file}"`,
        'cache-control': 'no-store',
      };
      return new Response(body, { headers });
    },
  };
}

export function exportRoutes(needs: ExportNeeds, pages: Page[]): Route[] {
  const refuse = (): never => {
    const files = pages.map((page) => `${filePath(page)}.${EVERY_FORMAT.join('|')}`);
    throw notFound(`There is no such export. Under /api/v1/export/ there are ${listed(files)}.`);
  };
  return [
    ...pages.flatMap((page) => EVERY_FORMAT.map((format) => fileRoute(needs, page, format))),
    ...['{file}', '{folder}/{file}'].map((path) => ({ path: `/api/v1/export/${path}`, answer: refuse })),
    {
      // The clipboard takes both forms of one page.
      path: '/api/view/report',
      async answer(params): Promise<CopiedReport> {
        const page = pages.find(({ name }) => name === params.get('of')) ?? refuse();
        const outline = outlineOf(await showOnPaper(needs, page, params, EXPORT_PATIENCE_MS));
        return { markdown: markdownOf(outline), html: htmlOf(outline) };
      },
    },
  ];
}
