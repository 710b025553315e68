import { pictureOf } from '@/lib/adapters/canvas/layout';
import { EXPORT_PATIENCE_MS, SCRIPT_PATIENCE_MS } from '@/lib/adapters/git/when-answered';
import { outlineOf } from '@/lib/core/document/outline';
import type { Page, PageText, ShownPage } from '@/lib/core/document/page';
import { terminalOf } from '@/lib/core/document/terminal';
import { notFound } from '@/lib/core/errors/request-error';
import type { Feature } from '@/lib/core/feature/feature';
import { withQuery } from '@/lib/core/pages/links';
import type { Live } from '@/lib/core/pages/live';
import type { Exportable } from '@/lib/core/report/export-types';
import { showAsSheet, type ShowNeeds, showOnPaper, showOnScreen } from './show';

export interface PagesFeature extends Feature<{ page: Promise<Live<ShownPage>> }> {
  all: Page[];
  /** The page as the browser shows it, and where to ask for it again. */
  live(name: string, params: URLSearchParams): Promise<Live<ShownPage>>;
  /** The whole page, once git has answered. */
  onPaper(name: string, params: URLSearchParams): Promise<ShownPage>;
  text: PageText;
}

function exportable(needs: ShowNeeds, page: Page): Exportable {
  return {
    name: page.name,
    path: page.path.slice(1) || page.name,
    parameters: page.query,
    async take(params) {
      const shown = await showOnPaper(needs, page, params, EXPORT_PATIENCE_MS);
      const picture = pictureOf(shown);
      return { snapshot: picture.snapshot, picture: () => picture, report: () => outlineOf(shown) };
    },
    sheet: { parameters: page.query, take: (params) => showAsSheet(needs, page, params, SCRIPT_PATIENCE_MS) },
  };
}

export function pagesFeature(needs: ShowNeeds, all: Page[]): PagesFeature {
  const named = (name: string): Page => {
    const page = all.find((one) => one.name === name);
    if (page) return page;
    throw notFound(`There is no page named ${name}.`);
  };
  const live: PagesFeature['live'] = async (name, params) => ({
    url: withQuery(`/api/view/${name}`, Object.fromEntries(params)),
    version: needs.store.version,
    data: await showOnScreen(needs, named(name), params),
  });
  return {
    all,
    views: { page: (params) => live(params.get('of') ?? '', new URLSearchParams(params.get('query') ?? '')) },
    live,
    onPaper: (name, params) => showOnPaper(needs, named(name), params, Infinity),
    text: async (name, params) =>
      terminalOf(await showOnPaper(needs, named(name), params, Infinity), process.stdout.columns),
    routes: all.map(({ name }) => ({
      path: `/api/view/${name}`,
      keptUntilChange: true,
      answer: (params) => live(name, params),
    })),
    exports: all.map((page) => exportable(needs, page)),
  };
}
