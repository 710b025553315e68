import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { Empty } from '@/components/ui/data-table';
import { Glyph } from '@/components/ui/glyph';
import { AnyLink } from '@/components/ui/links';
import { ShowAll } from '@/components/ui/show-all';
import { openOnProd } from '@/components/ui/open-on-prod';
import { type Field, isBare, type Mark, type Row, type Table } from '@/lib/core/document/document';
import { plainText } from '@/lib/core/document/rich-text';
import type { Seconds } from '@/lib/core/time/time';
import { RichTextView } from './rich-text';

const FILLS: Partial<Record<Mark, string>> = {
  failed: 'bg-fail-fill',
  broken: 'bg-fail-fill',
  stale: 'bg-warn-fill',
  degraded: 'bg-warn-fill',
  running: 'bg-run-fill',
  differs: 'bg-diff-fill',
  unknown: 'hatched',
};

interface RowProps {
  row: Row;
  table: Table;
  now: Seconds;
}

interface FieldProps extends Omit<RowProps, 'row'> {
  field: Field;
  column: number;
  children?: ReactNode;
}

function FieldView({
  field: { lines, mark, aside, dated, even },
  column,
  table,
  now,
  children,
}: FieldProps): ReactNode {
  const Cell = column ? 'td' : 'th';
  if (!lines.length) return <td className={table.grid ? 'border-l' : undefined} />;
  const [isWide, isCompact] = [column === table.wide, table.wide !== undefined];
  // With neither a wide column nor a grid, a phone shows the fields one below the other, each under its column's name.
  const isStacked = !isCompact && !table.grid;
  const fill = mark && FILLS[mark];
  return (
    <Cell
      scope={column ? undefined : 'row'}
      title={isWide ? plainText(lines[0] ?? []) : undefined}
      className={clsx(
        fill,
        dated && 'hatched',
        isWide ? 'w-full max-w-0 min-w-32' : isCompact && 'sm:whitespace-nowrap',
        isStacked && 'align-top font-normal max-sm:w-full!',
        !table.grid && fill && 'max-sm:rounded max-sm:px-1.5! max-sm:py-0.5!',
        table.grid &&
          (column ? 'min-w-28 border-l px-2! align-top' : 'sticky left-0 z-10 min-w-32 bg-card align-top sm:min-w-44'),
      )}
    >
      <div className="flex gap-1.5">
        {isStacked && column > 0 && (
          <span className="w-20 shrink-0 text-xs/5 text-muted sm:hidden">{table.columns[column]}</span>
        )}
        {mark && !isBare(lines[0] ?? []) && <Glyph name={mark} className="mt-[3px]" />}
        <div className={clsx('min-w-0 wrap-break-word', isStacked && '[&_a]:inline-block')}>
          {lines.map((line, n) => (
            <div
              key={n}
              className={clsx(
                n > 0 && !even && 'text-xs/5 font-normal whitespace-normal text-muted',
                isWide && 'line-clamp-2 wrap-anywhere print:line-clamp-none',
              )}
            >
              <RichTextView text={line} now={now} />
            </div>
          ))}
          {children}
        </div>
        {aside && (
          <span className="ml-auto text-xs/5 whitespace-nowrap">
            <RichTextView text={aside} now={now} />
          </span>
        )}
      </div>
    </Cell>
  );
}

const BARS: Partial<Record<Mark, string>> = {
  failed: 'bg-fail',
  stale: 'bg-warn',
  running: 'bg-run',
  abandoned: 'bg-muted',
};

function BarView({ from, to, mark = 'ok' }: { from: number; to: number; mark?: Mark }): ReactNode {
  return (
    <td className="w-full min-w-48 max-sm:hidden!">
      <div
        className={`h-3 min-w-1 rounded-xs ${BARS[mark] ?? 'bg-done'}`}
        style={{ marginLeft: `${100 * from}%`, width: `${100 * (to - from)}%` }}
      />
    </td>
  );
}

function RowView({ row: { fields, mark, folded }, table, now }: RowProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (fields.length < table.columns.length) {
    return (
      <tr className={(mark && FILLS[mark]) ?? 'bg-subtle'}>
        <td colSpan={table.columns.length}>
          <span className="sticky left-3 inline-block max-w-[calc(100vw-4rem)]">
            <RichTextView text={fields[0]?.lines.flat() ?? []} now={now} />
          </span>
        </td>
      </tr>
    );
  }
  return (
    <>
      <tr className={mark && FILLS[mark]}>
        {fields.map((field, n) =>
          field.bar ? (
            <BarView key={n} {...field.bar} mark={mark} />
          ) : (
            <FieldView key={n} field={field} column={n} table={table} now={now}>
              {n === 0 && folded && (
                <button
                  type="button"
                  aria-expanded={isOpen}
                  className="link py-1 text-xs font-normal"
                  onClick={() => setOpen(!isOpen)}
                >
                  <span aria-hidden>{isOpen ? '▾' : '▸'}</span> {folded.label}
                </button>
              )}
            </FieldView>
          ),
        )}
      </tr>
      {isOpen && folded?.rows.map((row, n) => <RowView key={n} row={row} table={table} now={now} />)}
    </>
  );
}

function HeadView({ table: { columns, heads = [], grid } }: { table: Table }): ReactNode {
  return columns.map((name, n) => {
    const { group, note, warns, href } = heads[n] ?? {};
    const place = n ? 'border-l px-2!' : 'sticky left-0 z-10';
    return (
      <th key={n} scope="col" data-group={group} className={clsx(grid && `align-top whitespace-normal! ${place}`)}>
        {group && (
          <span className={clsx('block tracking-wide uppercase', group === heads[n - 1]?.group && 'invisible')}>
            {group}
          </span>
        )}
        {href ? <AnyLink link={{ href, label: name }} className="name text-ink" /> : name}
        {note && <span className={clsx('block font-normal', warns && 'text-warn')}>{note}</span>}
      </th>
    );
  });
}

export function TableView({ table, title, now }: { table: Table; title: string; now: Seconds }): ReactNode {
  const { label = title, rows, grid, leftOut = 0, legend = [], empty } = table;
  if (!rows.length) return <Empty>{empty}</Empty>;
  return (
    <div>
      {/* The table scrolls sideways on a narrow screen, by keyboard too. */}
      <div
        ref={openOnProd}
        role="group"
        aria-label={label}
        tabIndex={0}
        className="relative overflow-x-auto -outline-offset-2"
      >
        <table className={clsx('data-table', !grid && 'flowing')}>
          <thead>
            <tr>
              <HeadView table={table} />
            </tr>
          </thead>
          <tbody>
            {rows.map((row, n) => (
              <RowView key={row.folded?.key ?? n} row={row} table={table} now={now} />
            ))}
          </tbody>
        </table>
      </div>
      <ShowAll shown={rows.length} more={leftOut} />
      {legend.length > 0 && (
        <ul aria-label="Legend" className="flex flex-wrap gap-x-5 gap-y-1 border-t px-4 py-2 text-xs text-muted">
          {legend.map(({ mark, word, meaning }) => (
            <li key={word} className="flex gap-1.5">
              <Glyph name={mark} className="mt-px" />
              <span>
                <span className="text-ink">{word}</span>
                {meaning && `: ${meaning}`}
              </span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
