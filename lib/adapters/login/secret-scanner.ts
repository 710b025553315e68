import { rules } from '@secretlint/secretlint-rule-preset-recommend';

type Range = readonly [start: number, end: number];

let found: Range[] = [];

// Secretlint's own runner is asynchronous, and the archive's migration can't wait inside its transaction. So its
// rules get this context instead. Its one filter is left out: a comment in a log must not turn the scan off.
const context = { createTranslator: () => () => '', report: ({ range }: { range: Range }) => found.push(range) };
const scanners = rules
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map((rule) => rule.create(context as never, {}).file);

/** Where secretlint's recommended rules see a token, a key or a webhook's URL, the first one first. */
export function scanForSecrets(content: string): Range[] {
  found = [];
  for (const scan of scanners) void scan?.({ content, ext: '', filePath: undefined } as never);
  return found.sort(([a], [b]) => a - b);
}
