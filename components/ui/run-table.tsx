import { type ReactNode, useState } from 'react';
import { useUrlState } from '@/lib/client/use-url-state';
import type { GapNote } from '@/lib/core/audit-log/gaps';
import type { DrainNote } from '@/lib/core/display/drain-notes';
import { aboutRun, type RunFold, type RunRow } from '@/lib/core/display/run-row';
import { type FollowUp, followUpWords } from '@/lib/core/fleet/follow-up';
import { isSideBranch } from '@/lib/core/git/side-branch';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { plainText } from '@/lib/core/document/rich-text';
import { formatAge, formatDuration, isoTime, type Seconds } from '@/lib/core/time/time';
import { Link } from './link';
import { AnyLink } from './links';
import { ClusterName, Commit } from './names';
import { PhraseText } from './phrase-text';
import { Table } from './section';
import { Status } from './status';
import { Time } from './time';

function FollowUpNote({ followUp }: { followUp: FollowUp }): ReactNode {
  const word = followUpWords(followUp);
  const later = followUp.kind === 'open' ? followUp.retry?.id : 'runId' in followUp && followUp.runId;
  if (!later) return <span className={followUp.kind === 'open' ? 'font-semibold text-fail' : ''}>{word}</span>;
  return (
    <Link href={runPath(later)} className="name">
      {word}
    </Link>
  );
}

type Listed = RunRow & { exceptions?: string[] };

const CHIP = 'rounded bg-diff-fill px-1.5 py-px text-xs font-normal text-diff';

interface RowProps {
  row: Listed;
  asOf: Seconds;
  showCluster: boolean;
  /** Under its name. */
  children?: ReactNode;
}

function Row({ row, asOf, showCluster, children }: RowProps): ReactNode {
  const { params } = useUrlState();
  const about = aboutRun(row);
  return (
    <tr className={row.followUp?.kind === 'open' ? 'bg-fail-fill whitespace-nowrap' : 'whitespace-nowrap'}>
      <th scope="row" className="min-w-56 whitespace-normal">
        <Link href={runPath(row.id)} className="link underline decoration-line-strong underline-offset-3">
          {row.subject}
        </Link>{' '}
        <span className="font-normal text-muted">{row.detail}</span>
        <span className="flex flex-wrap gap-1 whitespace-normal empty:hidden">
          {row.exceptions?.map((text) => (
            <span key={text} className={CHIP}>
              {text}
            </span>
          ))}
          {children}
        </span>
      </th>
      <td className="text-muted">
        <span className="flex items-center gap-1">
          <Status status={row.status} />
          {row.followUp && (
            <>
              {' '}
              · <FollowUpNote followUp={row.followUp} />
            </>
          )}
        </span>
      </td>
      {showCluster && (
        <td>
          <ClusterName id={row.cluster} />
        </td>
      )}
      <td>
        <Time at={row.startedAt}>
          {isoTime(row.startedAt).slice(0, 16).replace('T', ' ')}
          <span className="sm:hidden"> UTC</span>
        </Time>
        <span className="ml-2 text-muted max-sm:hidden">{formatAge(row.startedAt, asOf)} ago</span>
      </td>
      <td className="text-muted tabular-nums">{row.length === null ? '–' : formatDuration(row.length)}</td>
      <td>
        <Link
          href={withQuery('/timeline', { ...Object.fromEntries(params), cursor: null, user: row.user })}
          className="name block max-w-40 truncate"
        >
          {row.user}
        </Link>
      </td>
      <td className="w-full max-w-0 min-w-56 whitespace-normal text-muted" title={plainText(about)}>
        <div className="line-clamp-2 wrap-anywhere print:line-clamp-none">
          <span className="text-ink">
            <Commit commit={row.commit} info={row.info} />
          </span>{' '}
          {isSideBranch(row.branch) && <span className={`mr-1.5 ${CHIP}`}>{row.branch}</span>}
          {about.map((part, n) => (typeof part === 'string' ? part : <PhraseText key={n} phrase={[part]} />))}
        </div>
      </td>
    </tr>
  );
}

interface Props {
  rows: Listed[];
  folds?: RunFold[];
  asOf: Seconds;
  /** Each stands among the runs, at its time. */
  gaps?: GapNote[];
  drains?: DrainNote[];
  showCluster?: boolean;
}

export function RunTable({ rows, asOf, folds = [], gaps = [], drains = [], showCluster = true }: Props): ReactNode {
  const columns = [
    'Run',
    'Status',
    ...(showCluster ? ['Cluster'] : []),
    'Began (UTC)',
    'Took',
    'By',
    'Commit, and what it shipped',
  ];
  const [opened, setOpened] = useState<string[]>([]);
  const hidden = new Set(folds.flatMap(({ id, earlier }) => (opened.includes(id) ? [] : earlier)));
  const foldButton = ({ id, words }: RunFold): ReactNode => (
    <button
      key={id}
      type="button"
      aria-expanded={opened.includes(id)}
      className="link py-1 text-xs font-normal"
      onClick={() => setOpened(opened.includes(id) ? opened.filter((other) => other !== id) : [...opened, id])}
    >
      <span aria-hidden>{opened.includes(id) ? '▾' : '▸'}</span> {words}
    </button>
  );
  const lines = [
    ...rows
      .filter(({ id }) => !hidden.has(id))
      .map((row) => ({
        at: row.startedAt,
        line: (
          <Row key={`${row.id} ${row.startedAt}`} row={row} asOf={asOf} showCluster={showCluster}>
            {folds.filter(({ id }) => id === row.id).map(foldButton)}
          </Row>
        ),
      })),
    ...drains.map(({ at, text, url }) => ({
      at,
      line: (
        <tr key={url} className="bg-subtle">
          <td colSpan={columns.length}>
            <span className="sticky left-3 inline-block max-w-[calc(100vw-4rem)]">
              {text} <AnyLink link={{ href: url, label: 'Open job' }} className="link print:hidden" />
            </span>
          </td>
        </tr>
      ),
    })),
    ...gaps.map(({ to, text }) => ({
      // Just below the run that the record begins with again, whose two scopes lie seconds apart.
      at: to - 30,
      line: (
        <tr key={text} className="hatched">
          <td colSpan={columns.length}>
            <span className="sticky left-3 inline-block max-w-[calc(100vw-4rem)]">{text}</span>
          </td>
        </tr>
      ),
    })),
  ];
  return (
    <Table label="Runs, newest first" columns={columns} flowing>
      {lines.sort((a, b) => b.at - a.at).map(({ line }) => line)}
    </Table>
  );
}

export function Pager({ next }: { next: string | null }): ReactNode {
  const url = useUrlState();
  if (!next && !url.get('cursor')) return null;
  return (
    <nav aria-label="More runs" className="flex gap-2 print:hidden">
      {url.get('cursor') && (
        <Link href={url.hrefWith({})} className="control">
          Back to the newest
        </Link>
      )}
      {next && (
        <Link href={url.hrefWith({ cursor: next })} className="control ml-auto">
          Older runs
        </Link>
      )}
    </nav>
  );
}
