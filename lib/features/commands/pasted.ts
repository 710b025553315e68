import type { Page } from '@/lib/core/document/page';
import { badRequest } from '@/lib/core/errors/errors';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { readWrittenTime, timeInUrl } from '@/lib/core/time/written-time';
import { commandName, isTime, parametersOf } from './describe';

const LINK = /^<?(https?:\/\/[^\s>]+)>?$/;

export function linkAmong(params: URLSearchParams): [name: string, link: URL] | undefined {
  return [...params].flatMap(([name, text]): [string, URL][] => {
    const address = LINK.exec(text.trim())?.[1];
    return address && URL.canParse(address) ? [[name, new URL(address)]] : [];
  })[0];
}

/** What a path says, if it is one of this page's and names something. */
function namesIn({ path }: Page, pathname: string): Record<string, string> | undefined {
  const names = new RegExp(`^${path.replace(/\{(\w+)\}/g, '(?<$1>[^/&]+)')}/?$`).exec(pathname)?.groups;
  return (
    names &&
    Object.fromEntries(
      new URLSearchParams(
        Object.entries(names)
          .map((pair) => pair.join('='))
          .join('&'),
      ),
    )
  );
}

/** Puts what a pasted link names in its place. `found` are the paths that the search gives for it. */
export function followLink(
  page: Page,
  pages: Page[],
  params: URLSearchParams,
  found: (text: string) => string[],
): void {
  const [name, link] = linkAmong(params) ?? [];
  if (!name || !link) return;
  const ours = pages.some((one) => namesIn(one, link.pathname));
  const paths = ours ? [link.pathname] : found(link.href);
  const leads = paths.flatMap((path) => pages.flatMap((one) => ({ page: one, names: namesIn(one, path) })));
  const [own, others] = [true, false].map((isOwn) =>
    leads.filter((lead) => lead.names && (lead.page === page) === isOwn),
  );
  const words = ({ page: to, names = {} }: (typeof leads)[number]): string =>
    `\`${[commandName(to), ...Object.values(names)].join(' ')}\``;
  if (own?.length === 1) {
    const query = [...(ours ? link.searchParams : [])].filter(([key]) => key in parametersOf(page) && !params.has(key));
    for (const [key, value] of [...query, ...Object.entries(own[0]?.names ?? {})]) params.set(key, value);
  } else if (own?.length) {
    throw badRequest(`That link leads to several. Ask for one: ${own.map(words).join(', ')}.`);
  } else if (name === 'id' && others?.length) {
    throw badRequest(`That link is for another command: ${others.map(words).join(', ')}.`);
  } else if (others?.length === 1 && (ours || name === 'undo')) {
    params.set(name, Object.values(others[0]?.names ?? {})[0] ?? '');
  }
}

/** Writes each time as a link would. It returns what had to be assumed. */
export function settleTimes(page: Page, params: URLSearchParams, now: Seconds): string[] {
  return [...params].flatMap(([name, text]) => {
    if (!isTime(page, name)) return [];
    if (text.trim().toLowerCase() === 'now' && name !== 'from') {
      params.delete(name);
      return [];
    }
    const time = readWrittenTime(text, now);
    if ('problem' in time) throw badRequest(`--${name} ${JSON.stringify(text)} ${time.problem}.`);
    if (name === 'from' && time.at > now) throw badRequest(`--from is in the future. It is ${formatUtc(now)} now.`);
    params.set(name, timeInUrl(time));
    if (name === 'at' && time.at > now) return [`--at is in the future, so this is as of ${formatUtc(now)}.`];
    return time.kind === 'clock' ? [`--${name} names no zone, and was taken as ${formatUtc(time.at)}.`] : [];
  });
}
