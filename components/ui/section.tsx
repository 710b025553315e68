import clsx from 'clsx';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** Beside the title: a definition, a count or a link. */
  aside?: ReactNode;
  /** For a table or list that runs to the card's edges. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

/** A titled card. */
export function Section({ title, aside, flush, className, children }: Props): ReactNode {
  return (
    <section aria-label={title} className={clsx('card min-w-0 overflow-clip', className)}>
      <div className={clsx('flex flex-wrap items-baseline justify-between gap-x-4 px-4 pt-3', flush ? 'pb-3' : 'pb-2')}>
        <h2 className="font-semibold">{title}</h2>
        {aside && <div className="text-sm text-muted">{aside}</div>}
      </div>
      <div className={flush ? 'border-t' : 'px-4 pb-4'}>{children}</div>
    </section>
  );
}

/** Says why there is nothing, and what to do next. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-4 py-8 text-center text-muted">{children}</p>;
}

interface TableProps {
  label: string;
  columns: string[];
  /** On a phone each row runs on over a few lines. For cells that need no heading to be understood. */
  flowing?: boolean;
  children: ReactNode;
}

/** A `data-table` that scrolls sideways on a narrow screen, by keyboard too. */
export function Table({ label, columns, flowing, children }: TableProps): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table className={clsx('data-table', flowing && 'flowing')}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
