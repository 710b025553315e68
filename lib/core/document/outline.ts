import { counted } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import { type Block, firstChange, type Table } from './document';
import type { ShownPage } from './page';
import {
  cardsTable,
  columnNames,
  DEMO_NOTE,
  everyRow,
  fieldText,
  filtersLine,
  frozenLink,
  frozenUrl,
  itemText,
  joined,
  legendLine,
  PAST_NOTE,
  PRODUCT,
  stepText,
  withoutBars,
} from './paper';
import { type RichText, type Span, spanText, withCommands } from './rich-text';

/** A document without nesting or layout, as Markdown and HTML need it. */
export type OutlineBlock =
  | { heading: string; level: 2 | 3 }
  | { paragraph: RichText }
  | { list: RichText[] }
  | { columns: string[]; rows: RichText[][] }
  | { code: string };

const heading = (text: string): OutlineBlock => ({ heading: text, level: 3 });
const sentence = (text: string | undefined | false | 0): OutlineBlock[] => (text ? [{ paragraph: [text] }] : []);
const titledList = (title: string, list: RichText[]): OutlineBlock[] => (list.length ? [heading(title), { list }] : []);

function tableOutline(table: Table, restHint: string): OutlineBlock[] {
  const { columns, empty, leftOut } = table;
  const rows = everyRow(table).map(({ fields }) => columns.map((_, n) => fieldText(fields[n] ?? { lines: [] })));
  if (!rows.length) return sentence(empty);
  const rest = leftOut && `Left out: ${counted(leftOut, 'more row')}. ${restHint}`;
  return [{ columns: columnNames(table), rows }, ...sentence(rest), ...sentence(legendLine(table))];
}

/** `restHint` says how to get the rows that were cut. */
export function blocksOutline(blocks: Block[], restHint = ''): OutlineBlock[] {
  return blocks.flatMap((block): OutlineBlock[] => {
    switch (block.kind) {
      case 'section': {
        const aside = block.aside?.length ? [{ paragraph: block.aside }] : [];
        return [heading(block.title), ...aside, ...blocksOutline(block.blocks, restHint)];
      }
      case 'paragraph':
        return [{ paragraph: block.text }];
      case 'list':
        return [
          { list: block.items.map((item) => joined([itemText(item), ...(item.links ?? []).map((link) => [link])])) },
        ];
      case 'quote':
        return [{ code: block.text }];
      case 'table':
        return tableOutline(withoutBars(block), restHint);
      case 'cards':
        return [heading('Needs attention'), ...tableOutline(cardsTable(block), restHint)];
      case 'commands':
        return block.steps.flatMap((step): OutlineBlock[] => [
          ...(step === firstChange(block) ? [{ paragraph: [{ strong: 'Changes the cluster.' }] }] : []),
          ...(step.purpose ? [{ paragraph: stepText(step) }] : []),
          ...(step.line ? [{ code: step.line }] : []),
        ]);
      default:
        return [];
    }
  });
}

/** The same text with whole addresses. A time or a status that leads somewhere becomes a link. */
function addressed(page: ShownPage, text: RichText): RichText {
  return text.map((span): Span =>
    typeof span === 'object' && 'href' in span && span.href
      ? { href: frozenUrl(page, span.href), label: spanText(span) }
      : span,
  );
}

/** The whole page, with what it must say of itself to be understood far from the dashboard. */
export function outlineOf(page: ShownPage): OutlineBlock[] {
  const { title, lead = [], aside, asOf, past, demo, filterWords, links = [], unseen = [], notes, next } = page;
  const about = [
    `, as of ${formatUtc(asOf)}.`,
    past && PAST_NOTE,
    filterWords && `${filtersLine(filterWords)}.`,
    aside && `${aside}.`,
  ];
  const outline: OutlineBlock[] = [
    { heading: page.heading, level: 2 },
    ...(demo ? [{ paragraph: [{ strong: 'Demo.' }, ` ${DEMO_NOTE}`] }] : []),
    ...(lead.length ? [{ paragraph: lead }] : []),
    { paragraph: [{ href: frozenLink(page), label: `${PRODUCT}: ${title}` }, about.filter(Boolean).join(' ')] },
    ...blocksOutline(page.blocks),
    ...sentence(Boolean(next) && 'There are older runs.'),
    ...notes.map((note) => ({ paragraph: withCommands(note) })),
    ...titledList(
      'Links',
      links.map((link) => [link]),
    ),
    ...titledList("What we can't see", unseen.map(withCommands)),
  ];
  const whole = (text: RichText): RichText => addressed(page, text);
  return outline.map((block) => {
    if ('paragraph' in block) return { paragraph: whole(block.paragraph) };
    if ('list' in block) return { list: block.list.map(whole) };
    return 'rows' in block ? { ...block, rows: block.rows.map((row) => row.map(whole)) } : block;
  });
}
