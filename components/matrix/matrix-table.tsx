import clsx from 'clsx';
import dynamic from 'next/dynamic';
import { type CSSProperties, memo, type ReactNode } from 'react';
import { Empty } from '@/components/ui/data-table';
import { openOnProd } from '@/components/ui/open-on-prod';
import { useUrlState } from '@/lib/client/use-url-state';
import { keepingTime, modulePath } from '@/lib/core/pages/links';
import type { MatrixColumn, MatrixView } from '@/lib/features/matrix/view';
import { CellContent, SummaryContent } from './matrix-cell';
import { MatrixHead, opensGroup } from './matrix-head';
import { useSlidingRows, useSteadyRows } from './row-motion';
import { useCellEvents } from './use-cell-events';
import './matrix.css';

const CellDetails = dynamic(() => import('./cell-details').then((loaded) => loaded.CellDetails), { ssr: false });

/** In pixels. */
const WIDTHS = { module: 180, perLetter: 7.5, read: 136, unread: 108, summary: 170, most: 260 };
/** What a 1440 px window holds without scrolling sideways. */
const FITS = 1366;

function widthOf(column: MatrixColumn): number {
  return column.kind === 'summary' ? WIDTHS.summary : column.freshness.tone === 'unread' ? WIDTHS.unread : WIDTHS.read;
}

interface RowProps {
  row: MatrixView['rows'][number];
  /** It is the first that needs no look. */
  opensRest: boolean;
  columns: MatrixColumn[];
  /** The cluster whose cell in this row shows its details. */
  detailed: string | null;
  at: string;
}

const Row = memo(function Row({
  row: { module, verdict, cells },
  opensRest,
  columns,
  detailed,
  at,
}: RowProps): ReactNode {
  return (
    <tr data-module={module} className={opensRest ? 'opens-rest' : undefined}>
      <th scope="row" data-named={verdict?.named || undefined}>
        <a href={keepingTime(modulePath(module), at)}>{module}</a>
        {verdict && (
          <div className="cell-note cell-marks">
            <a href={keepingTime(verdict.href, at)}>{verdict.words}</a>
          </div>
        )}
      </th>
      {columns.map((column, n) => {
        const cell = cells[n];
        const cluster = column.kind === 'cluster' ? column : null;
        const isPending = cell?.kind === 'cell' && cell.tone === 'unknown' && cell.sign === '…';
        const tone = cell?.kind === 'summary' ? cell.counts[0]?.tone : isPending ? 'pending' : cell?.tone;
        const dated = cell && cluster && (tone === 'unknown' || cluster.freshness.tone !== 'current');
        const isBaseline = cell?.kind === 'cell' && cell.isBaseline;
        return (
          <td
            key={cluster?.id ?? `all ${column.environment}`}
            data-cluster={cell ? cluster?.id : undefined}
            data-tone={tone}
            className={
              clsx({ 'opens-group': opensGroup(columns, n), hatched: dated, baseline: isBaseline }) || undefined
            }
          >
            {cell?.kind === 'summary' && (
              <SummaryContent cell={cell} environment={column.environment} module={module} at={at} />
            )}
            {cell?.kind === 'cell' && cluster && (
              <CellContent cell={cell} cluster={cluster.id} module={module} at={at} />
            )}
            {cluster && cluster.id === detailed && <CellDetails cluster={cluster.id} module={module} at={at} />}
          </td>
        );
      })}
    </tr>
  );
});

export function MatrixTable({ view }: { view: MatrixView }): ReactNode {
  const { columns, needingLook, at } = view;
  const { rows, handlers: steadying } = useSteadyRows(view.rows);
  const body = useSlidingRows();
  const isInOrder = rows.every((row, n) => row === view.rows[n]);
  const { detailed, handlers } = useCellEvents();
  const url = useUrlState();
  const onlyDifferences = url.get('differences') === '1' || view.leftOut !== null;
  if (!columns.length) return <Empty>No cluster fits these filters.</Empty>;
  if (!rows.length) {
    return (
      <Empty>{onlyDifferences ? 'Nothing that we can read differs here.' : 'No module fits these filters.'}</Empty>
    );
  }
  const longest = Math.max(...rows.map(({ module }) => module.length));
  const moduleWidth = Math.min(WIDTHS.module, Math.ceil((Math.max(longest, 12) + 2) * WIDTHS.perLetter));
  const least = columns.reduce((sum, column) => sum + widthOf(column), 0);
  return (
    <div
      ref={openOnProd}
      className="matrix-scroller"
      data-fits={moduleWidth + least <= FITS}
      style={{ '--names-width': `${moduleWidth}px` } as CSSProperties}
    >
      <table
        className="matrix"
        style={{
          minWidth: `calc(var(--module-width) + ${least}px)`,
          maxWidth: WIDTHS.module + columns.length * WIDTHS.most,
        }}
        {...handlers}
      >
        <caption className="sr-only">
          Modules by clusters, those that need a look first. Arrow keys move between cells, and Space shows a
          cell&apos;s details.
        </caption>
        <colgroup>
          <col style={{ width: 'var(--module-width)' }} />
          {columns.map((column, n) => (
            <col key={n} style={widthOf(column) === WIDTHS.unread ? { width: WIDTHS.unread } : undefined} />
          ))}
        </colgroup>
        <MatrixHead columns={columns} />
        <tbody ref={body} {...steadying}>
          {rows.map((row, n) => (
            <Row
              key={row.module}
              row={row}
              opensRest={isInOrder && n > 0 && n === needingLook}
              at={at ?? url.get('at')}
              columns={columns}
              detailed={detailed?.module === row.module ? detailed.cluster : null}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}
