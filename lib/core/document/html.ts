import { webAddress } from '@/lib/core/pages/links';
import { oneLine } from '@/lib/core/text/outside-text';
import type { OutlineBlock } from './outline';
import { type RichText, type Span, spanText } from './rich-text';

const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

// Editors keep a pasted element's own style, and nothing else.
const MONO = 'font-family:Consolas,Menlo,monospace';
const CELL = 'border:1px solid #c9ced7;padding:3px 8px;text-align:left;vertical-align:top';

function inline(part: Span): string {
  if (typeof part === 'string') return escaped(oneLine(part));
  if ('code' in part) return `<code style="${MONO}">${inline(part.code)}</code>`;
  if ('strong' in part) return `<strong>${inline(part.strong)}</strong>`;
  if (!('label' in part)) return inline('commit' in part ? { code: spanText(part) } : spanText(part));
  const address = webAddress(part.href);
  return address ? `<a href="${escaped(address)}">${inline(part.label)}</a>` : inline(part.label);
}

const line = (text: RichText): string => text.map(inline).join('');

function blockHtml(block: OutlineBlock): string {
  if ('heading' in block) return `<h${block.level}>${inline(block.heading)}</h${block.level}>`;
  if ('paragraph' in block) return `<p>${line(block.paragraph)}</p>`;
  if ('list' in block) return `<ul>${block.list.map((item) => `<li>${line(item)}</li>`).join('')}</ul>`;
  if ('code' in block) return `<pre style="${MONO};white-space:pre-wrap"><code>${escaped(block.code)}</code></pre>`;
  const head = block.columns.map((name) => `<th style="${CELL};background:#f5f6f8">${inline(name)}</th>`).join('');
  const rows = block.rows.map(
    (row) => `<tr>${row.map((cell) => `<td style="${CELL}">${line(cell)}</td>`).join('')}</tr>`,
  );
  return `<table style="border-collapse:collapse"><thead><tr>${head}</tr></thead><tbody>${rows.join('')}</tbody></table>`;
}

/** For the clipboard, from which a document takes it as rich text. */
export function htmlOf(outline: OutlineBlock[]): string {
  return outline.map(blockHtml).join('\n');
}
