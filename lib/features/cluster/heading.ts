import { DEPLOY } from '@/lib/core/audit-log/event';
import { isDated, isLost } from '@/lib/core/catalogue/cluster';
import { calmBasis } from '@/lib/core/display/calm-basis';
import { lastSeenOf } from '@/lib/core/display/freshness';
import { countAcknowledged, type Problem, withoutAcknowledged } from '@/lib/core/fleet/acknowledged';
import { findingPredicate } from '@/lib/core/fleet/finding-kinds';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { capitalized, listed, spelled } from '@/lib/core/text/words';
import { formatShortUtc } from '@/lib/core/time/time';

/** The line on top of a cluster's page. */
export function clusterHeading(cluster: ClusterState, moment: FleetMoment): string {
  const { id, access, observedAt, failures, inFlight, waiting, findings, fromCi } = withoutAcknowledged(cluster);
  if (observedAt === null) {
    if (access === 'connecting') return `Connecting to ${id}.`;
    return isLost(access) ? `${id} can't be read.` : `We have no access to ${id}.`;
  }
  const seen = formatShortUtc(observedAt, moment.asOf);
  if (isLost(access)) return `${id} can't be read${fromCi === 'all' ? '' : `, and was last seen at ${seen}`}.`;
  const stale = inFlight.filter(({ state }) => state === 'stale').length;
  const failed = failures.map(({ step }) => (step === DEPLOY ? 'a full deploy' : step));
  const urgent = findings.filter((finding) => finding.urgent);
  const predicates = urgent.map(({ kind }) => findingPredicate(kind, 1, moment.past));
  const troubles = [
    failed.length > 0 && `${listed(failed, 2)} failed`,
    stale > 0 && `${spelled(stale, 'deploy is', 'deploys are')} stale`,
  ].filter((clause) => clause !== false);
  const underWay = [
    waiting.some(({ reason }) => reason === 'approval') && 'a deploy is waiting for approval',
    inFlight.length > stale && 'a deploy is running',
  ].filter((clause) => clause !== false);
  const news = [...troubles, ...underWay];
  // Problems of different dates get none here, and each its own on its card.
  const whenOf = (problems: Problem[]): string => {
    const [at, another] = new Set(problems.map((problem) => lastSeenOf(problem, cluster, moment)));
    return at && another === undefined ? `, as of ${formatShortUtc(at, moment.asOf)}` : '';
  };
  const ofRuns = whenOf([...failures, ...inFlight]);
  if (predicates.length > 0) {
    return troubles.length > 0
      ? `On ${id}, ${listed(news)}${ofRuns}. It ${listed(predicates)}.`
      : `${id} ${listed(predicates)}${whenOf(urgent)}.${underWay.length > 0 ? ` ${capitalized(listed(underWay))}.` : ''}`;
  }
  if (news.length > 0) return `On ${id}, ${listed(news)}${ofRuns}.`;
  const when = isDated(cluster, moment) ? `, as of ${seen}` : '';
  const basis = fromCi ? ', as far as CI tells' : when ? '' : calmBasis([cluster], moment);
  return `Nothing ${countAcknowledged([cluster]) ? 'new ' : ''}needs attention on ${id}${when}${basis}.`;
}
