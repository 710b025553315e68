import { gapsWithin } from '@/lib/core/audit-log/gaps';
import type { Run } from '@/lib/core/audit-log/run';
import { newestFirst, type RunPage } from '@/lib/core/audit-log/run-filter';
import { auditOf, isAudited, type RunAudit, uncheckedNotes } from '@/lib/core/exceptions/exceptions';
import { STILL_READING } from '@/lib/core/exceptions/staged';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import { listed } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { countedFilter } from './counted';
import type { TimelineQuery } from './query';

export interface Audit {
  /** How many prod runs lie in the time that the page covers. */
  examined: number;
  /** When the oldest run that was looked at began. */
  since: Seconds | undefined;
  /** A sentence for each cause. */
  notChecked: string[];
  /** Git has yet to answer for some. */
  pending: boolean;
}

export interface SelectedRuns extends RunPage {
  /** With `exception`. */
  audit: Audit | null;
}

/** The clusters whose records an audit needs and lacks. */
export function unreadClusters(
  moment: FleetMoment,
  query: TimelineQuery,
  from: Seconds | undefined,
): { prod: string[]; staging: string[] } {
  const { cluster, module, environment = 'prod', exception, cursor } = query;
  const gaps = environment === 'prod' ? moment.gaps({ cluster, environment }) : [];
  const within = gapsWithin(gaps, { module, from, to: cursor?.startedAt ?? query.to });
  const needsStaging = exception === 'any' || exception === 'skipped-staging';
  const staging = needsStaging ? moment.matching({ environment: 'staging' }) : [];
  return {
    prod: [...new Set(within.map((gap) => gap.cluster))],
    staging: staging.flatMap(({ memory }) => (memory.observedAt === null ? memory.spec.id : [])),
  };
}

export function unreadNotes({ prod = [], staging = [] }: { prod?: string[]; staging?: string[] }): string[] {
  return [
    prod.length &&
      `Deploys to ${listed(prod, 3)} may be missing: ${prod.length > 1 ? 'their' : 'its'} history is incomplete then.`,
    staging.length && `What ran on ${listed(staging, 3)} can't be read, and doesn't count as staging.`,
  ].flatMap((note) => note || []);
}

/** One page of the runs that fit a query. With `withUnchecked`, an audit also lists the runs that it couldn't judge. */
export function selectRuns(
  moment: FleetMoment,
  repository: Repository,
  query: TimelineQuery,
  { withUnchecked = false } = {},
): SelectedRuns {
  const { exception, cursor } = query;
  const filter = { ...query, after: cursor, ...countedFilter(moment, query) };
  if (!exception) return { ...moment.runs(filter), audit: null };
  const examined: { run: Run; audit: RunAudit }[] = [];
  const isException = (run: Run): boolean => {
    if (!isAudited(run, moment) || filter.where?.(run) === false) return false;
    const audit = auditOf(run, moment, repository, exception);
    examined.push({ run, audit });
    return audit.exceptions.length > 0 || (withUnchecked && audit.unchecked.length > 0);
  };
  const { runs, next } = moment.runs({ ...filter, where: isException });
  const audits = examined.flatMap(({ run, audit }) => (next && newestFirst(next, run) < 0 ? [] : audit));
  const unread = unreadClusters(moment, query, next?.startedAt ?? query.from);
  const notChecked = [...uncheckedNotes(audits, true), ...unreadNotes(unread)];
  const since = examined.length
    ? examined.reduce((least, { run }) => Math.min(least, run.startedAt), Infinity)
    : undefined;
  const pending = audits.some(({ unchecked }) => unchecked.some(({ why }) => why === STILL_READING));
  return { runs, next, audit: { examined: audits.length, since, notChecked, pending } };
}
