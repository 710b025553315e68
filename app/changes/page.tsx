import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { documentPage, type PageProps, paramsOf } from '@/app/document-route';
import { rangeQuery } from '@/lib/core/api/query';
import { withQuery } from '@/lib/core/pages/links';
import { isoTime } from '@/lib/core/time/time';

const render = documentPage('changes');

export default async function Page(props: PageProps): Promise<ReactNode> {
  // The API takes `to` as well; the controls that every page shares know only `at`.
  const { to, ...params } = Object.fromEntries(await paramsOf(props));
  const end = rangeQuery.safeParse({ to }).data?.to;
  if (to) redirect(withQuery('/changes', { ...params, at: params.at || (end === undefined ? to : isoTime(end)) }));
  return render(props);
}
