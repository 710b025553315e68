import clsx from 'clsx';
import type { ReactNode } from 'react';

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
