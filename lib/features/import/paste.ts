import type { DeployEvent } from '@/lib/core/audit-log/event';
import { eventSetOf } from '@/lib/core/audit-log/event-set';
import { coverageLeft } from '@/lib/core/audit-log/gaps';
import type { Reading } from '@/lib/core/audit-log/reading';
import { foreignOwner } from '@/lib/core/audit-log/replaced-records';
import { isFromFuture } from '@/lib/core/audit-log/write-order';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { RequestError } from '@/lib/core/errors/errors';
import { counted, listed } from '@/lib/core/text/words';
import { formatUtc, type Seconds } from '@/lib/core/time/time';

export interface PasteTarget {
  spec: ClusterSpec;
  isConfigured: (name: string) => boolean;
  now: Seconds;
}

export interface SortedPaste {
  /** With only the events that count. */
  readings: Reading[];
  /** Why the other events are left out. */
  foreign: string | null;
  future: string | null;
}

const eventsIn = (readings: readonly Reading[]): DeployEvent[] => readings.flatMap(({ events }) => events);

/** A paste speaks for its own cluster alone, and for no time that hasn't come. Throws if none of it is that cluster's. */
export function sortPaste(dumps: Reading[][], { spec, isConfigured, now }: PasteTarget): SortedPaste {
  const owners = dumps.map((dump) => foreignOwner(eventsIn(dump), spec, isConfigured));
  const own = dumps.filter((_, place) => owners[place] === null).flat();
  const stranger = owners.find((owner) => owner !== null);
  if (stranger && !eventsIn(own).length) throw wrongCluster(stranger, spec, isConfigured(stranger));

  const namesAnother = ({ cluster }: DeployEvent): boolean =>
    cluster !== spec.id && !spec.aliases.includes(cluster) && isConfigured(cluster);
  // In this cluster's own history of a module, another's record is a deploy gone astray, and puts the cell in doubt.
  const isOurs = (event: DeployEvent, { events }: Reading): boolean =>
    !namesAnother(event) || (event.scope === 'module' && !events.every(namesAnother));
  const asPasted = own.map((reading) => only(reading, (event) => isOurs(event, reading)));
  const readings = asPasted.map((reading) => only(reading, (event) => !isFromFuture(event, now)));

  const ours = new Set(eventsIn(asPasted));
  const others = eventSetOf(eventsIn(dumps.flat()).filter((event) => !ours.has(event))).events;
  const names = [...new Set(others.map(({ cluster }) => cluster.slice(0, 100)))].filter(Boolean);
  const late = eventSetOf([...ours].filter((event) => isFromFuture(event, now))).events;
  const latest = late.at(-1)?.at ?? now;
  return {
    readings,
    foreign: others.length ? `${counted(others.length, 'record')} of ${listed(names, 3)}, not of ${spec.id}` : null,
    future: late.length ? `${counted(late.length, 'record')} dated in the future, up to ${formatUtc(latest)}` : null,
  };
}

function only(reading: Reading, keep: (event: DeployEvent) => boolean): Reading {
  const events = reading.events.filter(keep);
  if (events.length === reading.events.length) return reading;
  const byTime = events.toSorted((a, b) => a.at - b.at);
  return { ...reading, events, coverage: coverageLeft(reading.coverage ? [reading.coverage] : [], byTime)[0] ?? null };
}

function wrongCluster(owner: string, { id }: ClusterSpec, isConfigured: boolean): RequestError {
  const fix = isConfigured
    ? `Ask for one that is made with the context of ${id}.`
    : `If that is a former name of ${id}, add it to the cluster's aliases.`;
  return new RequestError(422, 'wrong-cluster', `This dump is of ${owner.slice(0, 100)}, not of ${id}. ${fix}`);
}
