import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { log } from '@/lib/adapters/log/log';
import { jsonText } from '@/lib/core/api/route';
import { groupBy } from '@/lib/core/collections/sorted';
import { plainText } from '@/lib/core/document/rich-text';
import { terminalText } from '@/lib/core/text/terminal-text';
import { formatUtc } from '@/lib/core/time/time';
import { versionsAnswer, versionsSchema } from './api';
import { cellWords } from './export';
import { type VersionsNeeds, type VersionsView, versionsView } from './view';

export interface VersionsFlags {
  json?: boolean;
}

/** One block per component, with the clusters that share a version on one line, so that it fits a terminal. */
function versionsText(view: VersionsView, demo: boolean): string {
  const blocks = view.rows.flatMap(({ label, module, cells }) => {
    const filled = view.columns.flatMap(({ id }, n) =>
      cells[n] ? [{ id, text: plainText(cellWords(cells[n])) }] : [],
    );
    const alike = [...groupBy(filled, ({ text }) => text)];
    const width = Math.max(...alike.map(([text]) => text.length));
    return [
      `${label} (${module})`,
      ...alike.map(([text, group]) => `  ${text.padEnd(width)}  ${group.map(({ id }) => id).join(', ')}`),
    ];
  });
  return terminalText([
    `${demo ? 'DEMO · ' : ''}${formatUtc(view.asOf)} · ${view.freshness}`,
    view.heading,
    plainText(view.lead),
    '',
    ...view.cards.flatMap(({ title, lines }) => [title, ...lines.map(({ text }) => `  ${plainText(text)}`), '']),
    ...blocks,
    '',
    ...view.notes,
  ]).trimEnd();
}

export async function printVersions(needs: VersionsNeeds, { json }: VersionsFlags): Promise<number> {
  const params = new URLSearchParams();
  const output = json
    ? jsonText(versionsSchema, await versionsAnswer(needs, params, Infinity))
    : versionsText(await whenAnswered(needs.repository, () => versionsView(needs, params)), needs.site.demo);
  for (const warning of needs.warnings.all) log.warn(warning);
  process.stdout.write(`${output}\n`);
  return 0;
}
