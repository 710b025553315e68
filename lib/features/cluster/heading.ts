import { DEPLOY } from '@/lib/core/audit-log/event';
import { isDated, isLost } from '@/lib/core/catalogue/cluster';
import { calmBasis } from '@/lib/core/display/calm-basis';
import { countAcknowledged, withoutAcknowledged } from '@/lib/core/fleet/acknowledged';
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
  const predicates = findings.filter(({ urgent }) => urgent).map(({ kind }) => findingPredicate(kind, 1, moment.past));
  const troubles = [
    failed.length > 0 && `${listed(failed, 2)} failed`,
    stale > 0 && `${spelled(stale, 'deploy is', 'deploys are')} stale`,
  ].filter((clause) => clause !== false);
  const underWay = [
    waiting.some(({ reason }) => reason === 'approval') && 'a deploy is waiting for approval',
    inFlight.length > stale && 'a deploy is running',
  ].filter((clause) => clause !== false);
  const news = [...troubles, ...underWay];
  const when = isDated(cluster, moment) ? `, as of ${seen}` : '';
  if (predicates.length > 0) {
    return troubles.length > 0
      ? `On ${id}, ${listed(news)}${when}. It ${listed(predicates)}.`
      : `${id} ${listed(predicates)}${when}.${underWay.length > 0 ? ` ${capitalized(listed(underWay))}.` : ''}`;
  }
  if (news.length > 0) return `On ${id}, ${listed(news)}${when}.`;
  const basis = fromCi ? ', as far as CI tells' : when ? '' : calmBasis([cluster], moment);
  return `Nothing ${countAcknowledged([cluster]) ? 'new ' : ''}needs attention on ${id}${when}${basis}.`;
}
