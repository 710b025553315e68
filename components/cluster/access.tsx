import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Facts } from '@/components/ui/facts';
import { FreshnessLabel } from '@/components/ui/freshness-label';
import { Glyph } from '@/components/ui/glyph';
import { Message } from '@/components/ui/phrase-text';
import { Section } from '@/components/ui/section';
import { Time, TimeAndAge } from '@/components/ui/time';
import { type AccessCheck, STEP_LABELS } from '@/lib/core/fleet/access-check';
import type { ClusterView } from '@/lib/features/cluster/view';

const GLYPHS = { ok: 'ok', failed: 'failed', skipped: 'removed' } as const;

function Checks({ checks }: { checks: AccessCheck[] }): ReactNode {
  // What comes after the step with the fix was never tried.
  const last = checks.findIndex(({ fix }) => fix !== null);
  return (
    <ol aria-label="Steps to reach it" className="mt-3 flex flex-col gap-1.5 border-t pt-3 text-sm">
      {checks.slice(0, last < 0 ? undefined : last + 1).map(({ step, outcome, detail, fix }) => (
        <li
          key={step}
          className="relative grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-2 sm:grid-cols-[auto_5.5rem_minmax(0,1fr)]"
        >
          <Glyph name={GLYPHS[outcome]} className="translate-y-0.5" />
          <span className="font-medium">
            {STEP_LABELS[step]}
            <span className="sr-only">: {outcome}</span>
          </span>
          <span className={clsx('wrap-break-word max-sm:col-start-2', !fix && 'text-muted')}>
            <Message text={`${detail} ${fix ?? ''}`} />
          </span>
        </li>
      ))}
    </ol>
  );
}

/** How we see the cluster, how fresh that is, and the fix when we can't. */
export function Access({ view }: { view: ClusterView }): ReactNode {
  const { spec, freshness, reason, observedAt, importedAt, checks, asOf } = view;
  return (
    <Section title="Access" className={clsx('@container', view.lost && 'border-warn/60')}>
      <Facts
        facts={[
          ['Source', <FreshnessLabel key="source" freshness={{ ...freshness, note: null }} />],
          ['Why', reason && !checks.length && (view.lost || !view.past) && <Message text={reason} />],
          [
            view.fromCi === 'all' ? 'CI last read' : 'Last read',
            observedAt === null ? 'Never' : <TimeAndAge at={observedAt} now={asOf} />,
          ],
          ['Workloads', view.workloads],
          ['Imported', importedAt !== null && <Time at={importedAt} />],
          [
            'Context',
            <code key="context" className="text-xs">
              {view.context}
            </code>,
          ],
          ['Environment', [spec.environment, spec.region].filter(Boolean).join(', in ')],
          ['Formerly', spec.aliases.join(', ')],
        ]}
      />
      {checks.length > 0 && <Checks checks={checks} />}
    </Section>
  );
}
