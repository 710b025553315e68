import { notFound, redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { DocumentPage, type OwnReact } from '@/components/document/document-page';
import { BadLink } from '@/components/shell/bad-link';
import { PastNotice } from '@/components/shell/past-notice';
import { isRequestError } from '@/lib/core/errors/errors';
import { withQuery } from '@/lib/core/pages/links';
import type { LinkProblem } from '@/lib/features/pages/link-check';
import { published } from '@/lib/server/published';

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

function refusal(problem: LinkProblem, sides: boolean): ReactNode {
  published().setPageStatus(problem.status);
  return <BadLink problem={problem} sides={sides} />;
}

/** A route's page: its document at the link's moment, or what is wrong with the link. */
export function documentPage(name: string, own: OwnReact = {}): (props: PageProps) => Promise<ReactNode> {
  async function content(props: PageProps, sides: boolean): Promise<ReactNode> {
    let live;
    try {
      live = await published().pages.live(name, await paramsOf(props));
    } catch (error) {
      if (!isRequestError(error)) throw error;
      if (error.status === 404 && Object.keys(await props.params).length > 0) notFound();
      return refusal(
        { status: error.status, heading: "This link can't be read.", why: error.message, suggestions: [] },
        sides,
      );
    }
    return <DocumentPage live={live} {...own} />;
  }

  return async function Page(props) {
    const query = await paramsOf({ ...props, params: Promise.resolve({}) });
    const { rewrite, problem, at, sides, presentOnly } = published().pages.checkLink(name, query);
    if (rewrite) redirect(withQuery('', { ...Object.fromEntries(query), ...rewrite }) || '?');
    return (
      <>
        <PastNotice at={at} presentOnly={presentOnly} />
        {problem ? refusal(problem, sides) : await content(props, sides)}
      </>
    );
  };
}
