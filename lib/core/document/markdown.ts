import { webAddress } from '@/lib/core/pages/links';
import { oneLine } from '@/lib/core/text/outside-text';
import type { OutlineBlock } from './outline';
import { type RichText, type Span, spanText } from './rich-text';

function escaped(text: string): string {
  return text.replace(/[\\*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])|[!#]$/gi, '\\$&').replaceAll('`', '&#96;');
}

/** A code span can't hold every character in every place, so those stand between spans. */
function code(text: string): string {
  return text
    .split(/([`|\\\s]{2,}|[`|\\]|^\s|\s$)/)
    .map((part, n) => (n % 2 ? escaped(part) : part && `\`${part}\``))
    .join('');
}

/** GitHub makes mentions, references, links and emoji of these even when they are escaped, though not in code. */
const ACTIVE = /@|#\d|gh-\d|:\/\/|www\.|:[a-z_+-][\w+-]*:|(?<!\d):\d+:/i;

/** Brackets, quotes and a sentence's punctuation stay outside. */
function codeWithin(word: string): string {
  const [, before = '', core = '', after = ''] = /^([("“]*)(.*?)([)"”,.;]{0,5})$/su.exec(word) ?? [];
  return before + code(core) + after;
}

function plain(text: string): string {
  return oneLine(text)
    .split(' ')
    .map((word) => (ACTIVE.test(word) ? codeWithin(word) : escaped(word)))
    .join(' ');
}

function inline(part: Span): string {
  if (typeof part === 'string') return plain(part);
  if ('code' in part) return code(oneLine(part.code));
  if ('strong' in part) return oneLine(part.strong).trim() && `**${plain(part.strong).trim()}**`;
  if ('commit' in part) return linked(inline({ code: spanText(part) }), part.info?.links?.commit);
  return 'label' in part ? linked(inline(part.label), part.href) : inline(spanText(part));
}

function linked(markdown: string, href: string | undefined): string {
  const address = href && webAddress(href);
  return address ? `[${markdown}](${address})` : markdown;
}

const line = (text: RichText): string => text.map(inline).join('').trim();

/** At the start of a line, more characters mean something. */
const opening = (text: RichText): string =>
  line(text).replace(/^(\d*)([#+=.)-])/, (all, digits: string, mark: string) =>
    Boolean(digits) === /[.)]/.test(mark) ? `${digits}\\${mark}` : all,
  );

const tableRow = (cells: string[]): string => `| ${cells.join(' | ')} |`;

function blockText(block: OutlineBlock): string {
  if ('heading' in block) return `${'#'.repeat(block.level)} ${line([block.heading])}`;
  if ('paragraph' in block) return opening(block.paragraph);
  if ('list' in block) return block.list.map((item) => `- ${opening(item)}`).join('\n');
  if ('code' in block) {
    const fence = '`'.repeat(Math.max(2, ...(block.code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    return `${fence}\n${block.code}\n${fence}`;
  }
  const head = [block.columns.map(plain), block.columns.map(() => '---')];
  return [...head, ...block.rows.map((row) => row.map(line))].map(tableRow).join('\n');
}

/** GitHub's flavour. */
export function markdownOf(outline: OutlineBlock[]): string {
  return `${outline.map(blockText).join('\n\n')}\n`;
}
