import clsx from 'clsx';
import type { ReactNode } from 'react';
import { deployerOf, isInFlight, timeOf } from '@/lib/core/audit-log/run';
import { troubleOf } from '@/lib/core/display/cell-display';
import type { CellView, CommitInfos } from '@/lib/core/display/cell-view';
import { healthPath, runPath } from '@/lib/core/pages/links';
import type { Seconds } from '@/lib/core/time/time';
import { Glyph, GLYPH_COLOURS } from './glyph';
import { Link } from './link';
import { Commit } from './names';
import { Table } from './section';
import { Status } from './status';
import { TimeAndAge } from './time';

const FILLS: Partial<Record<CellView['display']['tone'], string>> = {
  failed: 'bg-fail-fill',
  broken: 'bg-fail-fill',
  degraded: 'bg-warn-fill',
  stale: 'bg-warn-fill',
  running: 'bg-run-fill',
};

function Drift({ cell: { comparison, explanation, display } }: { cell: CellView }): ReactNode {
  if (!comparison) return null;
  const { words, calm } = comparison;
  return (
    <span title={explanation} className={calm ? 'text-muted' : 'flex items-center gap-1.5 font-medium text-diff'}>
      {!calm && <Glyph name="differs" />}
      {!calm && display.compareHref ? (
        <Link href={display.compareHref} className="hover:underline">
          {words}
        </Link>
      ) : (
        words
      )}
    </span>
  );
}

function Health({ cell }: { cell: CellView }): ReactNode {
  const { cluster, module, health } = cell;
  const trouble = troubleOf(cell);
  const words = health === 'unknown' ? 'Is it healthy?' : health;
  return (
    <Link
      href={healthPath(cluster, module)}
      className={clsx(
        'link',
        trouble ? `flex items-center gap-1.5 font-semibold ${GLYPH_COLOURS[trouble]}` : 'font-normal',
      )}
      aria-label={`${words} ${module} on ${cluster}`}
    >
      {trouble && <Glyph name={trouble} />}
      {words}
    </Link>
  );
}

interface Props<Cell> {
  /** The first column. */
  heading: string;
  name: (cell: Cell) => ReactNode;
  isDated: (cell: Cell) => boolean;
  cells: Cell[];
  commits: CommitInfos;
  asOf: Seconds;
}

/** One row or one column of the matrix, with room for detail. */
export function CellTable<Cell extends CellView>({
  heading,
  name,
  isDated,
  cells,
  commits,
  asOf,
}: Props<Cell>): ReactNode {
  const columns = [
    heading,
    'Latest deploy',
    'Last good deploy',
    'By',
    'Against the baseline',
    'Last good version',
    'Health',
  ];
  return (
    <Table label={`Versions by ${heading.toLowerCase()}`} columns={columns} flowing>
      {cells.map((cell) => {
        const { cluster, module, state, latest, display } = cell;
        const good = state === 'unknown' ? null : cell.good;
        const info = good && commits[good.commit];
        return (
          <tr
            key={`${cluster} ${module}`}
            className={clsx(
              'whitespace-nowrap',
              FILLS[display.tone],
              (state === 'unknown' || isDated(cell)) && 'hatched',
            )}
          >
            <th scope="row">{name(cell)}</th>
            <td>
              <span className="flex items-center gap-2">
                {latest && state !== 'unknown' ? (
                  <Link href={runPath(latest.runId)} className="flex hover:*:underline">
                    <Status status={state} />
                  </Link>
                ) : (
                  <Status status={state} />
                )}
                {latest && (state === 'failed' || isInFlight(state)) && (
                  <Commit commit={latest.commit} info={commits[latest.commit]} copy={false} />
                )}
              </span>
            </td>
            <td>{good && <TimeAndAge at={timeOf(good)} now={asOf} />}</td>
            <td>{good && deployerOf(good)}</td>
            <td>
              <Drift cell={cell} />
            </td>
            <td className="w-full max-w-0 min-w-32 truncate" title={info?.subject}>
              {good && <Commit commit={good.commit} info={info} />}{' '}
              <span className="text-muted">{good ? info?.subject : (cell.why ?? 'None')}</span>
            </td>
            <td>{latest && state !== 'removed' && <Health cell={cell} />}</td>
          </tr>
        );
      })}
    </Table>
  );
}
