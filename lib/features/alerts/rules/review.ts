import { isReadable } from '@/lib/core/catalogue/cluster';
import { DAY, type Seconds } from '@/lib/core/time/time';
import { type Alert, ALERTED_FINDINGS } from './alert';
import { reviewAccess, reviewFinding } from './cluster-incidents';
import { reviewCompletions, reviewDeploys } from './deploy-incidents';
import type { AlertMemory, ClusterNow } from './incident';
import { deliveriesOf, type Delivery, isWanted, type Subscription } from './recipients';

/** How late a record may arrive and still raise an alert for a failure that has already been fixed. */
const RECALL = 7 * DAY;

export interface ReviewOptions {
  webhooks: readonly Subscription[];
  unreadableAfter: number;
  /** Every cluster has been tried. Until then, one may yet yield old records that count for another. */
  ready: boolean;
  /** Records were retracted or restored since the last review: what is dated up to here is their doing, and no news. */
  correctedUntil?: Seconds;
}

export function newAlertMemory(now: Seconds): AlertMemory {
  return { since: now, acquainted: false, incidents: [] };
}

/** What is new on one cluster since `before`, oldest first, and what to remember for next time. */
export function review(
  current: ClusterNow,
  before: AlertMemory,
  { webhooks, unreadableAfter, ready, correctedUntil }: ReviewOptions,
): { deliveries: Delivery[]; memory: AlertMemory } {
  const memory = {
    ...before,
    webhooks: webhooks.map(({ name }) => name),
    incidents: before.incidents.map((incident) => ({ ...incident })),
  };
  if (current.ci && current.ci !== 'off') memory.jobsSince ??= current.now;
  const isFromCi = ({ kind, job }: Alert): boolean =>
    job !== undefined || current.cluster.findings.some((finding) => finding.kind === kind && finding.witness === 'ci');
  const isOldJob = (alert: Alert): boolean => isFromCi(alert) && alert.at <= (memory.jobsSince ?? 0);
  const isCorrection = ({ at, resolves }: Alert): boolean =>
    correctedUntil !== undefined && (at <= correctedUntil || resolves.some(({ kind }) => kind === 'wrong-cluster'));
  const isNews = (alert: Alert): boolean =>
    !isOldJob(alert) && !isCorrection(alert) && (before.acquainted || alert.at > before.since);
  // What ends in this review leaves the memory, and is still needed to say who had heard of it.
  const incidents = [...memory.incidents];
  const wantsCompleted = webhooks.some((one) =>
    isWanted(one, { kind: 'completed', environment: current.cluster.environment }),
  );
  const alerts = [
    ...reviewAccess(current, memory, unreadableAfter),
    ...reviewDeploys(current, memory).filter(isNews),
    ...reviewCompletions(current, memory, wantsCompleted).filter(isNews),
    ...ALERTED_FINDINGS.flatMap((kind) => reviewFinding(current, memory, kind)).filter(isNews),
  ].sort((a, b) => a.at - b.at);
  const deliveries = deliveriesOf(alerts, [...incidents, ...memory.incidents], webhooks);
  const { access, observedAt } = current.cluster;
  if (ready && observedAt !== null && (isReadable(access) || observedAt > memory.since)) {
    memory.acquainted = true;
    // In whole days, so that the memory seldom changes.
    memory.since = Math.max(memory.since, Math.floor((observedAt - RECALL) / DAY) * DAY);
  }
  return { deliveries, memory };
}
