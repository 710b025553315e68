import type { ClusterMemory } from '@/lib/core/audit-log/cluster-memory';
import { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import { type DeployEvent, wasWrittenBy } from '@/lib/core/audit-log/event';
import type { ClusterLog } from '@/lib/core/audit-log/fleet-log';
import type { Freshness } from '@/lib/core/catalogue/cluster';
import type { FleetJobs } from '@/lib/core/ci/fleet-jobs';
import { joinedIndex, type ListedModules } from '@/lib/core/ci/joined-index';
import { deployedSince } from '@/lib/core/ci/outcomes';
import { isUnconfirmed } from '@/lib/core/ci/unconfirmed';
import type { Seconds } from '@/lib/core/time/time';
import type { ClusterFacts } from './cells';
import type { Fleet } from './fleet';

/** A cluster that is configured, or that the archive remembers. */
export interface KnownCluster extends Pick<Freshness, 'access' | 'reason'> {
  memory: ClusterMemory;
  log: ClusterLog;
  /** Dropped from the configuration. */
  retired: boolean;
  /** At a past moment when it couldn't be read: how far its log was known then. */
  knownUntil?: Seconds;
}

type Moment = Pick<Fleet, 'asOf' | 'past' | 'main'> & { ci: FleetJobs };

/** Up to when the cluster's own audit log is known. */
function loggedUntil({ access, memory }: KnownCluster): Seconds {
  return access === 'live' || access === 'demo' ? Infinity : (memory.observedAt ?? -Infinity);
}

export function freshnessOf(known: KnownCluster, { asOf, ci }: Moment): Freshness {
  const { access, reason, memory } = known;
  const { readAt } = ci;
  const own = memory.observedAt === null ? null : Math.min(memory.observedAt, asOf);
  const isNews = readAt !== null && deployedSince(ci.jobsOf(known), loggedUntil(known), readAt);
  const fromCi = !isNews ? null : own === null ? 'all' : 'since';
  return { access, reason, observedAt: fromCi === 'all' ? readAt : own, importedAt: memory.importedAt, fromCi };
}

export function factsOf(
  known: KnownCluster,
  moment: Moment,
  { repo, staleAfter }: { repo: ListedModules | null; staleAfter: number },
): ClusterFacts {
  const { asOf, past, ci, main } = moment;
  const { log, memory } = known;
  log.seenAt(memory.observedAt);
  const { observedAt, fromCi } = freshnessOf(known, moment);
  const clock = { seenUntil: observedAt ?? -Infinity, jobsSeenUntil: ci.readAt ?? -Infinity, staleAfter };
  const jobs = ci.jobsOf(known);
  const seenUntil = loggedUntil(known);
  const records = { events: log.history.events, memory, readAt: past ? (memory.observedAt ?? -Infinity) : seenUntil };
  const index = joinedIndex(
    { log, spec: memory.spec, jobs, seenUntil, repo, isUnconfirmed: (job) => isUnconfirmed(job, records) },
    past ? log.until(asOf, known.knownUntil) : null,
  );
  const wasKnown = (event: DeployEvent): boolean => wasWrittenBy(event, Math.min(asOf, known.knownUntil ?? asOf));
  const listThen = past ? memory.moduleLists.findLast(({ since }) => since <= asOf) : memory.spec;
  return {
    id: memory.spec.id,
    history: new DeployHistory(index, clock),
    strays: past ? log.strays.filter(({ event }) => wasKnown(event)) : log.strays,
    misdated: past ? log.history.misdated.filter(wasKnown) : log.history.misdated,
    wasRead: memory.observedAt !== null,
    jobs,
    fromCi,
    modules: (listThen ?? memory.spec).modules,
    modulesCertain: listThen !== undefined,
    mayHaveDropped: (module) => past && memory.coverage.some(({ step, capped }) => capped && step === module),
    main: main?.sha ?? null,
    pastAt: past ? asOf : null,
  };
}
