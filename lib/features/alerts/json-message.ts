import { isoTime } from '@/lib/core/time/time';
import type { Alert } from './rules/alert';
import type { Shipment } from './shipment';

/** The body of a plain webhook. People script against it, so it only ever grows. */
export function jsonMessage(alert: Alert, url: string, shipment: Shipment | null = null): object {
  const { id, kind, cluster, environment, at, title, detail, deploy, lastGoodCommit, notReached, resolves } = alert;
  return {
    id,
    event: kind,
    at: isoTime(at),
    cluster,
    environment,
    title,
    detail,
    url,
    runId: deploy?.runId ?? null,
    module: alert.module ?? null,
    step: deploy?.step ?? null,
    commit: deploy?.commit ?? null,
    branch: deploy?.branch ?? null,
    user: deploy?.user ?? null,
    actor: alert.job?.actor ?? null,
    jobUrl: alert.job?.url ?? null,
    errorKind: alert.job?.errorKind ?? null,
    lastGoodCommit,
    notReached,
    shipped: shipment?.shipped ?? null,
    resolves: resolves.map((resolved) => resolved.id),
  };
}
