import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { filterOptions } from '@/lib/core/display/filter-options';
import { type NameOptions, readFilters } from '@/lib/core/display/known-names';
import { type Block, blocksOf, type Document } from '@/lib/core/document/document';
import { type Filter, filterWords, USUAL_FILTERS } from '@/lib/core/document/filters';
import type { Page, PageContext, Sheet, ShownPage } from '@/lib/core/document/page';
import { frozenUrl, onPaper, shortened } from '@/lib/core/document/paper';
import { tablesSheet } from '@/lib/core/document/sheet';
import { notFound } from '@/lib/core/errors/errors';
import type { FleetNeeds, Site } from '@/lib/core/feature/feature';
import type { Seconds } from '@/lib/core/time/time';

export type ShowNeeds = FleetNeeds & { site: Site; command?: boolean };

export const namesInPath = ({ path }: Page): string[] => [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);

export function nameOptionsOf({ filters }: Page): NameOptions {
  return { clusterByPart: filters?.cluster?.control === 'text', everyEnvironment: filters?.environment?.takesAll };
}

function read(
  { store, site, command = false }: ShowNeeds,
  page: Page,
  params: URLSearchParams,
  paper: boolean,
): [Record<string, unknown>, PageContext] {
  const query = readFilters(store, page.query, params, nameOptionsOf(page));
  const moment = store.moment(page.timeOf ? page.timeOf(query) : (query.at as Seconds | undefined));
  const url = (path: string): string => frozenUrl({ baseUrl: site.baseUrl(), asOf: moment.asOf }, path);
  return [query, { moment, url, paper, command, look: params.get('look') }];
}

function filtersOf(page: Page, document: Document, { moment }: PageContext): ShownPage['filters'] {
  const { environments, clusters, modules } = filterOptions(moment);
  const options: Record<string, string[]> = { environment: environments, cluster: clusters, module: modules };
  return Object.keys(page.query.shape)
    .filter((name) => !namesInPath(page).includes(name) && (USUAL_FILTERS[name] ?? page.filters?.[name]))
    .map((name) => {
      const plain: Filter = { label: name, control: 'hidden', options: options[name] };
      return { name, ...plain, ...USUAL_FILTERS[name], ...page.filters?.[name], ...document.filters?.[name] };
    });
}

async function show(needs: ShowNeeds, page: Page, params: URLSearchParams, paper: boolean): Promise<ShownPage> {
  const [query, context] = read(needs, page, params, paper);
  const document = await page.document(query, context);
  const given = (name: string): [string, string][] => {
    const value = params.getAll(name).findLast((text) => text.trim());
    return value ? [[name, value.trim()]] : [];
  };
  const filters = filtersOf(page, document, context);
  const names = Object.fromEntries(namesInPath(page).flatMap(given));
  const own = { ...Object.fromEntries(filters.flatMap(({ name }) => given(name))), ...document.pinned };
  const words = filters.flatMap(({ name, ...filter }) => (own[name] && filterWords(name, filter, own[name])) || []);
  return {
    ...document,
    name: page.name,
    path: page.path.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(names[name] ?? '')),
    names,
    query: own,
    filters,
    filterWords: filters.length ? words : null,
    blocks: blocksOf(...document.blocks),
    notes: (document.notes ?? []).flatMap((note) => note || []),
    asOf: context.moment.asOf,
    past: context.moment.past,
    presentOnly: !('at' in page.query.shape),
    demo: needs.site.demo,
    baseUrl: needs.site.baseUrl(),
  };
}

function withoutPaper(blocks: Block[]): Block[] {
  return blocks.map((block) => {
    if (block.kind === 'section') return { ...block, blocks: withoutPaper(block.blocks) };
    return block.kind === 'custom' ? { kind: 'custom', name: block.name, data: block.data } : block;
  });
}

/** For the browser, which fills in by itself as git answers. Long tables are cut, unless the link has `all=1`. */
export async function showOnScreen(needs: ShowNeeds, page: Page, params: URLSearchParams): Promise<ShownPage> {
  const shown = await show(needs, page, params, false);
  const room = ({ most = Infinity }): number => (params.get('all') === '1' ? Infinity : most);
  return { ...shown, blocks: withoutPaper(shortened(shown.blocks, room)) };
}

/** For a file or a terminal, which asks once, and so waits for git. */
export async function showOnPaper(
  needs: ShowNeeds,
  page: Page,
  params: URLSearchParams,
  patienceMs: number,
): Promise<ShownPage> {
  const shown = await whenAnswered(needs.repository, () => show(needs, page, params, true), patienceMs);
  if (shown.missing) throw notFound(shown.missing);
  const waiting = needs.repository.busy ? ["Git hasn't answered yet, so this may be incomplete."] : [];
  return { ...shown, blocks: await onPaper(shown.blocks), unseen: [...(shown.unseen ?? []), ...waiting] };
}

export async function showAsSheet(
  needs: ShowNeeds,
  page: Page,
  params: URLSearchParams,
  patienceMs: number,
): Promise<Sheet & { asOf: Seconds }> {
  if (!page.sheet) {
    const shown = await showOnPaper(needs, page, params, patienceMs);
    return { ...tablesSheet(shown), asOf: shown.asOf };
  }
  const ask = async (): Promise<Sheet & { asOf: Seconds }> => {
    const [query, context] = read(needs, page, params, true);
    return { ...((await page.sheet?.(query, context)) as Sheet), asOf: context.moment.asOf };
  };
  return whenAnswered(needs.repository, ask, patienceMs);
}
