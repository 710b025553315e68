import type { Span } from '@/lib/core/document/rich-text';
import { formatUtc } from '@/lib/core/time/time';
import type { Snapshot } from './snapshot';
import { DEMO_NOTE, filtersLine, PAST_NOTE, PRODUCT } from '@/lib/core/document/paper';

// A report is written once, as these blocks, and then as Markdown or as HTML. Neither ever takes markup from it.

export type Inline = Span | { href: string; label: Span };
export type Text = Inline[];

export type Block =
  | { heading: string; level: 2 | 3 }
  | { paragraph: Text }
  | { list: Text[] }
  | { columns: string[]; rows: Text[][] }
  | { code: string };

export const section = (heading: string, ...blocks: Block[]): Block[] =>
  blocks.length ? [{ heading, level: 3 }, ...blocks] : [];

export const listOf = (items: Text[]): Block[] => (items.length ? [{ list: items }] : []);

export const sentences = (texts: string[]): Block[] => texts.map((text) => ({ paragraph: [text] }));

/** The body, between what the snapshot says of itself. */
export function reportOf(snapshot: Snapshot, body: Block[]): Block[] {
  const { title, heading, lead, asOf, past, demo, filters, unseen, link } = snapshot;
  const source: Text = [{ href: link, label: `${PRODUCT}: ${title}` }, `, as of ${formatUtc(asOf)}.`];
  return [
    { heading, level: 2 },
    ...(demo ? [{ paragraph: [{ strong: 'Demo.' }, ` ${DEMO_NOTE}`] }] : []),
    ...(lead.length ? [{ paragraph: lead }] : []),
    { paragraph: [...source, past ? ` ${PAST_NOTE}` : '', filters ? ` ${filtersLine(filters)}.` : ''] },
    ...body,
    ...section("What we can't see", ...listOf(unseen.map((text) => [text]))),
  ];
}

/** Null for anything but a web address. What is given back is safe between brackets, and in an attribute. */
export function webAddress(href: string): string | null {
  if (!/^https?:\/\//i.test(href)) return null;
  return href.replace(/[\s"'()<>\\`|]/g, (character) =>
    /['()]/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}

/** Line breaks and control characters would end a cell, or reorder what follows. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ');
}
