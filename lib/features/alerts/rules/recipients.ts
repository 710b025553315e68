import type { Alert, AlertKind, ProblemKind } from './alert';
import type { Incident } from './incident';

/** Which alerts a webhook wants. */
export interface Subscription {
  name: string;
  /** Null for all but `completed`. */
  events: readonly AlertKind[] | null;
  /** Null for all. */
  environments: readonly string[] | null;
}

export interface Delivery {
  webhook: string;
  alert: Alert;
}

/** What 0.2.0 sent to a webhook with no `events`. */
const SENT_BY_DEFAULT_BEFORE: readonly AlertKind[] = ['failed', 'stale', 'wrong-cluster', 'unreadable'];

export function isWanted(
  { events, environments }: Subscription,
  { kind, environment }: Pick<Alert, 'kind' | 'environment'>,
): boolean {
  return (events?.includes(kind) ?? kind !== 'completed') && (environments?.includes(environment) ?? true);
}

/** A webhook that lists `recovered` and no problem follows every problem, and is told of its end alone. */
function follows(events: Subscription['events'], kind: ProblemKind): boolean {
  return !events || events.includes(kind) || events.every((each) => each === 'recovered' || each === 'completed');
}

/** Who gets each alert, oldest first. It notes that in `incidents`, since only they will hear of the problem's end. */
export function deliveriesOf(
  alerts: readonly Alert[],
  incidents: readonly Incident[],
  webhooks: readonly Subscription[],
): Delivery[] {
  const byId = new Map(incidents.map((incident) => [incident.id, incident]));
  for (const { id, environment } of alerts) {
    const incident = byId.get(id);
    if (!incident) continue;
    incident.toldTo = webhooks
      .filter(
        ({ events, environments }) => follows(events, incident.kind) && (environments?.includes(environment) ?? true),
      )
      .map(({ name }) => name);
  }
  return alerts.flatMap((alert) =>
    webhooks.flatMap((webhook) => {
      const { name, events } = webhook;
      const resolves = alert.resolves.filter(
        ({ id, kind }) => byId.get(id)?.toldTo?.includes(name) ?? follows(events ?? SENT_BY_DEFAULT_BEFORE, kind),
      );
      const isDue = isWanted(webhook, alert) && (alert.kind !== 'recovered' || resolves.length > 0);
      return isDue ? { webhook: name, alert: { ...alert, resolves } } : [];
    }),
  );
}

/** For each webhook that is gone, those that came in the same edit. As many new names as old ones pair off in order. */
export function renamings(before: readonly string[], webhooks: readonly Subscription[]): Map<string, Subscription[]> {
  const gone = before.filter((name) => !webhooks.some((webhook) => webhook.name === name));
  const added = webhooks.filter(({ name }) => !before.includes(name));
  return new Map(gone.map((name, n) => [name, gone.length === added.length ? added.slice(n, n + 1) : added]));
}
