import { parseTime } from '@/lib/core/time/time';

type Query = Record<string, string | number | null | undefined>;

/** A path with those of the parameters that have a value. Colons stay as they are, so that times can be read. */
export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const text = new URLSearchParams(pairs).toString().replaceAll('%3A', ':');
  return text ? `${path}?${text}` : path;
}

export const runPath = (id: string): string => `/runs/${encodeURIComponent(id)}`;
export const clusterPath = (id: string): string => `/clusters/${encodeURIComponent(id)}`;
export const modulePath = (name: string): string => `/modules/${encodeURIComponent(name)}`;
export const commitPath = (commit: string): string => `/commits/${encodeURIComponent(commit)}`;

/** The run that a path of ours leads to. An id holds nothing that a path would escape. */
export const runIdIn = (href: string): string | undefined => /^\/runs\/([\w~-]+)/.exec(href)?.[1];

export function healthPath(cluster: string, module: string): string {
  return `${clusterPath(cluster)}/health/${encodeURIComponent(module)}`;
}

/** A link to one of our pages as of `at`, unless it names a time of its own. */
export function keepingTime(href: string, at: string | null): string {
  const isPage = /^\/(?!\/|api\/|auth\/)/.test(href);
  if (!at || parseTime(at) === null || !isPage || /[?&]at=/.test(href)) return href;
  return href.replace(/#|$/, (end) => `${href.includes('?') ? '&' : '?'}${withQuery('', { at }).slice(1)}${end}`);
}

/** Null for anything but a web address. What is given back is safe between brackets, and in an attribute. */
export function webAddress(href: string): string | null {
  if (!/^https?:\/\//i.test(href)) return null;
  return href.replace(/[\s"'()<>\\`|]/g, (character) =>
    /['()]/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}
