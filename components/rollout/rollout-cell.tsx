import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Glyph, GLYPH_COLOURS } from '@/components/ui/glyph';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { clusterPath, runPath } from '@/lib/core/pages/links';
import { formatShortUtc, type Seconds } from '@/lib/core/time/time';
import type { RolloutState, RolloutStop } from '@/lib/features/rollout/rollout';
import type { RolloutData, StopGroup } from '@/lib/features/rollout/view';

type Marks = RolloutData['marks'];

const FILLS: Partial<Record<RolloutState, string>> = {
  covered: 'text-muted',
  running: 'bg-run-fill',
  stale: 'bg-warn-fill',
  failed: 'bg-fail-fill',
  'not-yet': 'text-muted',
  skipped: 'text-muted',
  unknown: 'hatched text-muted',
};

const NAMED: RolloutState[] = ['failed', 'stale', 'running'];

function Word({ state, count, marks }: { state: RolloutState; count?: number; marks: Marks }): ReactNode {
  const { glyph, word } = marks[state];
  return (
    <span
      className={clsx(
        'flex items-center gap-1.5 whitespace-nowrap',
        NAMED.includes(state) && `font-semibold ${GLYPH_COLOURS[glyph]}`,
      )}
    >
      <Glyph name={glyph} />
      {count} {word}
    </span>
  );
}

export function ClusterCell({
  stop: { state, detail, runId, at },
  marks,
  now,
}: {
  stop: RolloutStop;
  marks: Marks;
  now: Seconds;
}): ReactNode {
  const content = (
    <>
      <Word state={state} marks={marks} />
      <span className="block text-xs text-muted">
        {detail && <span className="block">{detail}</span>}
        {at !== null && <Time at={at}>{formatShortUtc(at, now).replace(' UTC', '')}</Time>}
      </span>
    </>
  );
  return (
    <td className={clsx('border-l px-2! align-top', FILLS[state])}>
      {runId ? (
        <Link href={runPath(runId)} className="block hover:underline">
          {content}
        </Link>
      ) : (
        content
      )}
    </td>
  );
}

/** A whole environment: counts, and the first few clusters that need a look. `href` lists them all. */
export function FoldedCell({ groups, marks, href }: { groups: StopGroup[]; marks: Marks; href: string }): ReactNode {
  return (
    <td className="border-l px-2! align-top">
      {groups.map(({ state, count, stops }) => (
        <div key={state} className="flex min-h-6 flex-wrap items-center gap-x-2">
          <Link href={href} className="hover:underline">
            <Word state={state} count={count} marks={marks} />
          </Link>
          {(NAMED.includes(state) || count === stops.length) &&
            stops.map(({ cluster, runId }) => (
              <Link
                key={cluster}
                href={runId ? runPath(runId) : clusterPath(cluster)}
                className="name text-xs text-muted sm:text-xs/6 sm:whitespace-nowrap"
              >
                {cluster}
              </Link>
            ))}
          {NAMED.includes(state) && count > stops.length && (
            <Link href={href} className="link text-xs/6">
              and {count - stops.length} more
            </Link>
          )}
        </div>
      ))}
    </td>
  );
}
