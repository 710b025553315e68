import { Painter } from '@/lib/adapters/canvas/painter';
import { viewRoute } from '@/lib/core/api/route';
import type { Page, ShownPage } from '@/lib/core/document/page';
import { notFound } from '@/lib/core/errors/errors';
import type { Feature } from '@/lib/core/feature/feature';
import { withQuery } from '@/lib/core/pages/links';
import type { Live } from '@/lib/core/pages/live';
import { exportRoutes } from './exports';
import { checkLink, type LinkCheck } from './link-check';
import { type ShowNeeds, showOnPaper, showOnScreen } from './show';

export interface PagesFeature extends Feature {
  all: Page[];
  checkLink(name: string, query: URLSearchParams): LinkCheck;
  /** The page as the browser shows it, and where to ask for it again. */
  live(name: string, params: URLSearchParams): Promise<Live<ShownPage>>;
  /** The whole page, once git has answered. */
  onPaper(name: string, params: URLSearchParams): Promise<ShownPage>;
  forCommand: (page: Page, params: URLSearchParams, patienceMs: number) => Promise<ShownPage>;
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
  const painter = new Painter();
  return {
    all,
    checkLink: (name, query) => checkLink(needs, named(name), query),
    live,
    onPaper: (name, params) => showOnPaper(needs, named(name), params, Infinity),
    forCommand: (page, params, patienceMs) => showOnPaper({ ...needs, command: true }, page, params, patienceMs),
    routes: [
      ...all.map(({ name }) => viewRoute(name, (params) => live(name, params))),
      ...exportRoutes({ ...needs, painter }, all),
    ],
    close: () => painter.close(),
  };
}
