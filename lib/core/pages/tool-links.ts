import { z } from 'zod';
import { isoTime, type Seconds } from '@/lib/core/time/time';

// Links to other tools, such as graphs and logs, with a cluster and a window of time filled in.

/** Two braces, since a query for Grafana or Loki holds single ones. */
const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;
/** A host with no login and no placeholder, so that the setting alone decides where a link leads. */
const WEB_ADDRESS = /^https?:\/\/[^/?#\\@{}\s]+([/?#]|$)/i;

type Window = Record<'from' | 'to', Seconds>;

const FILLINGS = new Map<string, (cluster: string, window: Window) => string | number>([
  ['cluster', (cluster) => cluster],
  ['from', (_, { from }) => isoTime(from)],
  ['to', (_, { to }) => isoTime(to)],
  ['fromMs', (_, { from }) => from * 1000],
  ['toMs', (_, { to }) => to * 1000],
]);

const placeholdersIn = (url: string): string[] => [...url.matchAll(PLACEHOLDER)].map(([, name = '']) => name);

const URL_FORM = 'Write an http:// or https:// address, with no login and no placeholder in its host';
const NAME_FORM = 'Give the link a name, such as Grafana';

const tool = z.strictObject(
  {
    name: z.string(NAME_FORM).trim().min(1, NAME_FORM),
    url: z
      .string(URL_FORM)
      .trim()
      .refine((url) => WEB_ADDRESS.test(url) && URL.canParse(url), URL_FORM)
      .refine(
        (url) => placeholdersIn(url).every((name) => FILLINGS.has(name)),
        `Use only the placeholders ${[...FILLINGS.keys()].map((name) => `{{${name}}}`).join(', ')}`,
      ),
  },
  'Give each link a name and a url',
);

export type Tool = z.output<typeof tool>;

/** Keys of the `dashboard` section, as zod schemas. */
export const toolSettings = {
  links: z
    .array(tool, 'Write a list, each item with a name and a url')
    .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, 'Give each link its own name')
    .default([]),
};

export const isPerCluster = ({ url }: Tool): boolean => placeholdersIn(url).includes('cluster');

export function toolAddress({ url }: Tool, cluster: string, window: Window): string {
  const fill = (_: string, name: string): string => encodeURIComponent(FILLINGS.get(name)?.(cluster, window) ?? '');
  return new URL(url.replace(PLACEHOLDER, fill)).href;
}
