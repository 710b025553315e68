import { rules } from '@secretlint/secretlint-rule-preset-recommend';

type Range = readonly [start: number, end: number];

/** As much of a secretlint rule as we use. Its own types are in a package that it doesn't depend on. */
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file?: (source: { content: string; ext: string }) => unknown };
}

let found: Range[] = [];

// Secretlint's own runner is asynchronous, and the archive's migration can't wait inside its transaction. So its
// rules get this context instead. Its one filter is left out: a comment in a log must not turn the scan off.
const context = { createTranslator: () => () => '', report: ({ range }: { range: Range }) => found.push(range) };
const scanners = (rules as Rule[])
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map((rule) => rule.create(context, {}).file);

/** Where secretlint's recommended rules see a token, a key or a webhook's URL, the first one first. */
export function scanForSecrets(content: string): Range[] {
  found = [];
  for (const scan of scanners) void scan?.({ content, ext: '' });
  return found.sort(([a], [b]) => a - b);
}
