import { notFound, redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { DocumentPage, type OwnReact } from '@/components/document/document-page';
import { BadLink } from '@/components/shell/bad-link';
import { PastNotice } from '@/components/shell/past-notice';
import { isRequestError } from '@/lib/core/errors/request-error';
import { withQuery } from '@/lib/core/pages/links';
import type { Live } from '@/lib/core/pages/live';
import { liveView } from '@/lib/server/current-views';
import type { ViewData, ViewName } from '@/lib/server/views';

export interface PageProps {
  params: Promise<Record<string, string>>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** A page's query and path parameters, together. */
export async function paramsOf({ params, searchParams }: PageProps): Promise<URLSearchParams> {
  const all = new URLSearchParams();
  for (const [name, value] of Object.entries(await searchParams)) all.set(name, [value].flat().at(-1) ?? '');
  // Next decodes path parameters for routes, and not for pages.
  for (const [name, value] of Object.entries(await params)) all.set(name, decodeURIComponent(value));
  return all;
}

/** Where a page reads its query otherwise than most. */
interface Quirks {
  /** `from` and `to` name the sides of a comparison, and are no times. */
  sides?: true;
  /** Part of an id will do for `cluster`. */
  clusterByPart?: true;
  /** `all` will do for `environment`. */
  everyEnvironment?: true;
  /** It can't show the past. */
  presentOnly?: true;
}

/** A route's page: its document at the link's moment, or what is wrong with the link. */
export function documentPage(
  name: string,
  own: OwnReact = {},
  quirks: Quirks = {},
): (props: PageProps) => Promise<ReactNode> {
  const render = async (params: URLSearchParams): Promise<ReactNode> => {
    const live = await liveView('page', new URLSearchParams({ of: name, query: params.toString() })).data;
    return <DocumentPage live={live} {...own} />;
  };
  return linkedPage(render, quirks);
}

export function livePage<Name extends ViewName>(
  view: Name,
  render: (live: Live<ViewData<Name>>, params: URLSearchParams) => ReactNode,
  quirks: Quirks = {},
): (props: PageProps) => Promise<ReactNode> {
  return linkedPage((params) => Promise.resolve(render(liveView(view, params), params)), quirks);
}

function linkedPage(
  render: (params: URLSearchParams) => Promise<ReactNode>,
  quirks: Quirks,
): (props: PageProps) => Promise<ReactNode> {
  async function content(params: URLSearchParams, named: boolean): Promise<ReactNode> {
    try {
      return await render(params);
    } catch (error) {
      if (!isRequestError(error)) throw error;
      if (error.status === 404 && named) notFound();
      const problem = { heading: "This link can't be read.", why: error.message, suggestions: [] };
      return <BadLink problem={problem} sides={quirks.sides} />;
    }
  }

  return async function Page(props) {
    const query = await paramsOf({ ...props, params: Promise.resolve({}) });
    const asked = [['query', query.toString()], ...Object.keys(quirks).map((quirk) => [quirk, '1'])];
    const { rewrite, problem, at } = liveView('link', new URLSearchParams(asked)).data;
    if (rewrite) redirect(withQuery('', { ...Object.fromEntries(query), ...rewrite }) || '?');
    const named = Object.keys(await props.params).length > 0;
    return (
      <>
        <PastNotice at={at} presentOnly={quirks.presentOnly} />
        {problem ? <BadLink problem={problem} sides={quirks.sides} /> : await content(await paramsOf(props), named)}
      </>
    );
  };
}
