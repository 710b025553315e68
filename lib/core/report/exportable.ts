import type { Site } from '@/lib/core/feature/feature';
import { keepingTime, withQuery } from '@/lib/core/pages/links';
import { isoTime, type Seconds } from '@/lib/core/time/time';
import type { Exportable, Sheet } from './export-types';
import type { Picture } from './picture';
import type { Block } from './report';
import type { Columns, Value } from '@/lib/core/document/sheet';
import type { Snapshot } from './snapshot';

/** What a page shows at one moment, and what its exports say of themselves. */
export interface Taken<Data> {
  view: Data;
  snapshot: Snapshot;
  url: ReturnType<typeof addressing>;
}

type OwnWords = Pick<Snapshot, 'title' | 'heading' | 'lead' | 'filters' | 'unseen'> & {
  path: string;
  query?: Record<string, string>;
};

/** Makes a whole address of a page's path. An export of the past leads to that past. */
export function addressing(site: Site, { asOf, past }: { asOf: Seconds; past: boolean }): (path: string) => string {
  return (path) => site.baseUrl() + keepingTime(path, past ? isoTime(asOf) : null);
}

export function taken<Data extends { asOf: Seconds; past: boolean }>(
  site: Site,
  view: Data,
  own: OwnWords,
): Taken<Data> {
  const { asOf, past } = view;
  const { path, query, ...words } = own;
  const url = addressing(site, view);
  const link = url(withQuery(path, { ...query, at: isoTime(asOf) }));
  return { view, url, snapshot: { ...words, asOf, past, demo: site.demo, link } };
}

/** An `Exportable`'s `take`, from the view's two layouts. */
export function laidOut<Data extends { snapshot: Snapshot }>(
  take: (params: URLSearchParams) => Promise<Data>,
  picture: (taken: Data) => Picture,
  report: (taken: Data) => Block[],
): Exportable['take'] {
  return async (params) => {
    const data = await take(params);
    return { snapshot: data.snapshot, picture: () => picture(data), report: () => report(data) };
  };
}

export function sheetOf<Row>(
  asOf: Seconds,
  columns: Columns<Row>,
  batches: Iterable<Row[]> | AsyncIterable<Row[]>,
): Sheet {
  const cells = Object.values(columns);
  async function* values(): AsyncGenerator<Value[][]> {
    for await (const rows of batches) yield rows.map((row) => cells.map((cell) => cell(row)));
  }
  return { asOf, header: Object.keys(columns), batches: values() };
}
