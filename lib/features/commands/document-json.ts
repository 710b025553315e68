import type { Block } from '@/lib/core/document/document';
import type { ShownPage } from '@/lib/core/document/page';
import { cardsTable, everyRow, fieldText, itemText, runOf, withoutBars } from '@/lib/core/document/paper';
import { plainText } from '@/lib/core/document/rich-text';
import { isoTime } from '@/lib/core/time/time';

function blockJson(block: Block): object[] {
  switch (block.kind) {
    case 'section':
      return [{ title: block.title, blocks: block.blocks.flatMap(blockJson) }];
    case 'paragraph':
      return [{ text: plainText(block.text) }];
    case 'list':
      return [{ items: block.items.map((item) => plainText(itemText(item))) }];
    case 'quote':
      return [{ quote: block.text }];
    case 'commands':
      return [{ changeCluster: block.changeCluster, steps: block.steps }];
    case 'cards':
      return [{ title: 'Needs attention', blocks: blockJson(cardsTable(block)) }];
    case 'table': {
      const table = withoutBars(block);
      const rows = everyRow(table).map((row) => ({
        fields: row.fields.map(fieldText).map(plainText),
        runId: runOf(row) || null,
      }));
      return [{ columns: table.columns, rows }];
    }
    default:
      return [];
  }
}

/** The JSON of a page that has no route of its own in the API. */
export function documentJson({ asOf, heading, lead = [], blocks, next, notes, unseen = [] }: ShownPage): object {
  return {
    asOf: isoTime(asOf),
    summary: heading,
    detail: plainText(lead),
    blocks: blocks.flatMap(blockJson),
    next: next ?? null,
    notes,
    notChecked: unseen,
  };
}
