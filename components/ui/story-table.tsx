import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { StoryField, StoryTable } from '@/lib/core/display/story-table';
import type { Seconds } from '@/lib/core/time/time';
import { Glyph } from './glyph';
import { Section, Table } from './section';
import { ShowAll } from './show-all';
import { Line } from './story-line';

const FILLS: Partial<Record<string, string>> = {
  failed: 'bg-fail-fill',
  stale: 'bg-warn-fill',
  running: 'bg-run-fill',
  differs: 'bg-diff-fill',
  unknown: 'hatched',
};

/** On a phone the fields stand one below the other, each under its column's name. */
function Field({ field: { lines, mark }, name, now }: { field: StoryField; name?: string; now: Seconds }): ReactNode {
  if (lines.length === 0) return <td />;
  const fill = mark && FILLS[mark];
  return (
    <td className={clsx('align-top max-sm:w-full!', fill, fill && 'max-sm:rounded max-sm:px-1.5! max-sm:py-0.5!')}>
      <div className="flex gap-1.5">
        {name && <span className="w-20 shrink-0 text-xs/5 text-muted sm:hidden">{name}</span>}
        {mark && <Glyph name={mark} className="mt-[3px]" />}
        <div className="min-w-0 wrap-break-word [&_a]:inline-block sm:[&_a]:whitespace-nowrap">
          {lines.map((line, n) => (
            <div key={n} className={n ? 'text-xs/5 text-muted' : undefined}>
              <Line line={line} now={now} />
            </div>
          ))}
        </div>
      </div>
    </td>
  );
}

export function StoryTableCard({ table, now }: { table: StoryTable; now: Seconds }): ReactNode {
  const { title, columns, rows, more = 0 } = table;
  return (
    <Section title={title} flush>
      <Table label={title} columns={columns} flowing>
        {rows.map((fields, row) => (
          <tr key={row}>
            {fields.map((field, n) => (
              <Field key={n} field={field} name={n ? columns[n] : undefined} now={now} />
            ))}
          </tr>
        ))}
      </Table>
      <ShowAll shown={rows.length} more={more} />
    </Section>
  );
}
