import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Commit, ModuleName } from '@/components/ui/names';
import { Empty, Section, Table } from '@/components/ui/section';
import { Status } from '@/components/ui/status';
import { STEP_FILLS } from '@/components/ui/step-bar';
import { Time } from '@/components/ui/time';
import type { StepStatus } from '@/lib/core/display/status-words';
import { isoTime } from '@/lib/core/time/time';
import type { Waterfall } from '@/lib/features/run/waterfall';

const FILLS: Partial<Record<StepStatus, string>> = {
  failed: 'bg-fail-fill',
  overdue: 'bg-warn-fill',
  stale: 'bg-warn-fill',
  running: 'bg-run-fill',
  'no-record': 'hatched',
};

export function WaterfallTable({ waterfall: { title, note, over, steps } }: { waterfall: Waterfall }): ReactNode {
  const columns = ['Step', 'Status', 'Began (UTC)', 'Took', 'Usually', 'Good before', over];
  return (
    <Section title={title} aside={steps.length > 0 && note} flush>
      {!steps.length && <Empty>{note}</Empty>}
      {steps.length > 0 && (
        <Table label={title} columns={columns} flowing>
          {steps.map(({ module, status, words, startedAt, took, usually, before, bar }, n) => (
            <tr key={n} className={clsx('whitespace-nowrap', FILLS[status])}>
              <th scope="row">
                <span className="mr-2 inline-block w-4 text-right font-normal text-muted tabular-nums">{n + 1}</span>
                <ModuleName name={module} />
              </th>
              <td>
                <span className="flex">
                  <Status status={status} words={words} />
                </span>
              </td>
              <td>{startedAt !== null && <Time at={startedAt}>{isoTime(startedAt).slice(11, 19)}</Time>}</td>
              <td className="tabular-nums">{took}</td>
              <td data-label="usually" className="text-muted tabular-nums">
                {usually || null}
              </td>
              <td data-label="was" className="text-muted">
                {before && <Commit commit={before} copy={false} />}
              </td>
              <td className="w-full min-w-48 max-sm:hidden!">
                {bar && (
                  <div
                    className={`h-3 min-w-1 rounded-xs ${STEP_FILLS[status]}`}
                    style={{ marginLeft: `${100 * bar.from}%`, width: `${100 * (bar.to - bar.from)}%` }}
                  />
                )}
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Section>
  );
}
