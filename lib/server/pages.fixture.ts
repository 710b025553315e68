import { everyRow, fieldText } from '@/lib/core/document/paper';
import { plainText } from '@/lib/core/document/rich-text';
import { showAsSheet, showOnPaper, showOnScreen } from '@/lib/features/pages/show';

const site = { baseUrl: () => 'https://deploys.example.com', demo: false };

/** A page in each of its forms, over a store and a repository. */
export function formsOf(needs, page) {
  const ask =
    (show) =>
    (query = {}) =>
      show({ site, ...needs }, page, new URLSearchParams(query), Infinity);
  return { screen: ask(showOnScreen), paper: ask(showOnPaper), sheet: ask(showAsSheet) };
}

/** The blocks of one kind, at any depth. */
export function blocksIn({ blocks }, kind) {
  return blocks.flatMap((block) => [
    ...(block.kind === kind ? [block] : []),
    ...(block.blocks ? blocksIn(block, kind) : []),
  ]);
}

/** The words of a page's first table, row by row. */
export function rowsIn(page) {
  return everyRow(blocksIn(page, 'table')[0]).map(({ fields }) => fields.map((one) => plainText(fieldText(one))));
}
