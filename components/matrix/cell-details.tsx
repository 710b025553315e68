import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Commit } from '@/components/ui/commit';
import { Link } from '@/components/ui/link';
import { Links } from '@/components/ui/links';
import { Message } from '@/components/ui/phrase-text';
import { Status } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import { fetchJson } from '@/lib/client/fetch-json';
import { useUrlState } from '@/lib/client/use-url-state';
import { type Attempt, deployerOf, timeOf } from '@/lib/core/audit-log/run';
import { forgeLinks } from '@/lib/core/document/commit-item';
import { healthPath, runPath, withQuery } from '@/lib/core/pages/links';
import type { CellDetailsView } from '@/lib/features/matrix/feature';

const MARGIN = 8;

/** Beside its cell where there is room, so that the cells above and below stay in reach. */
function placeBesideCell(card: HTMLDivElement | null): void {
  const cell = card?.parentElement?.getBoundingClientRect();
  if (!card || !cell) return;
  card.showPopover();
  const { offsetWidth: width, offsetHeight: height } = card;
  const left = cell.right + width + MARGIN <= document.documentElement.clientWidth ? cell.right : cell.left - width;
  card.style.left = `${scrollX + Math.max(MARGIN, left)}px`;
  card.style.top = `${scrollY + Math.max(MARGIN, Math.min(cell.top - MARGIN, innerHeight - height - MARGIN))}px`;
}

function Version({ label, attempt, view }: { label: string; attempt: Attempt; view: CellDetailsView }): ReactNode {
  const info = view.commits[attempt.commit];
  return (
    <div className="border-t pt-2">
      <div className="flex items-center justify-between gap-2">
        <span>
          <span className="text-muted">{label}</span> <Commit commit={attempt.commit} info={info} />
        </span>
        <Status status={attempt.status} />
      </div>
      {info && (
        <p className="line-clamp-2">
          {info.subject} <span className="text-muted">· {info.author}</span>
        </p>
      )}
      <p className="text-muted">
        <Time at={timeOf(attempt)} now={view.asOf} /> by {deployerOf(attempt)}
        {attempt.source === 'ci' && ' (as CI tells)'}, from{' '}
        {attempt.branch === 'detached' ? 'a detached HEAD' : attempt.branch} ·{' '}
        <Link href={runPath(attempt.runId)} className="link whitespace-nowrap">
          Open run
        </Link>
      </p>
      <Links links={forgeLinks(info)} />
    </div>
  );
}

export function CellDetails({ cluster, module, at }: { cluster: string; module: string; at: string }): ReactNode {
  const state = useUrlState();
  const url = withQuery('/api/view/cell', { cluster, module, at, baseline: state.get('baseline') });
  const { data: view } = useQuery({ queryKey: ['cell', url], queryFn: () => fetchJson<CellDetailsView>(url) });
  if (!view) return null;
  const { good, latest, explanation, display } = view.cell;
  return (
    <div
      ref={placeBesideCell}
      popover="manual"
      role="group"
      aria-label={`${module} on ${cluster}`}
      className="card absolute m-0 flex w-88 max-w-[94vw] flex-col gap-2 border-line-strong p-3 text-left text-sm wrap-break-word whitespace-normal text-ink shadow-xl"
    >
      <div>
        <p className="font-semibold">
          {module} on {cluster}
        </p>
        <p className="text-muted">
          <Message text={`${explanation} ${view.reason ?? ''}`} />
        </p>
      </div>
      {latest && latest.status !== 'completed' && <Version label="Latest" attempt={latest} view={view} />}
      {good && <Version label="Last good" attempt={good} view={view} />}
      <p className="flex flex-wrap gap-x-4 border-t pt-2">
        <Link href={healthPath(cluster, module)} className="link">
          Is it healthy now?
        </Link>
        {display.compareHref && (
          <Link href={display.compareHref} className="link">
            Compare
          </Link>
        )}
        <Link href={withQuery('/timeline', { cluster, module })} className="link">
          History
        </Link>
      </p>
    </div>
  );
}
