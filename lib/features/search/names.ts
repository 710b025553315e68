import { type DeployEvent, wasWrittenBy } from '@/lib/core/audit-log/event';
import { remember } from '@/lib/core/collections/remember';
import { type Names, namesIn } from '@/lib/core/audit-log/names';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { clusterPath, modulePath, withQuery } from '@/lib/core/pages/links';
import type { Seconds } from '@/lib/core/time/time';
import { type Match, rankerFor } from './match';

const PATHS = {
  cluster: clusterPath,
  module: modulePath,
  user: (user: string) => withQuery('/timeline', { user }),
  branch: (branch: string) => withQuery('/timeline', { branch }),
};

const pastEvents = new WeakMap<FleetMoment, Map<KnownCluster, DeployEvent[]>>();

/** The names in those of a cluster's records that were known at the moment. */
export function namesAt(moment: FleetMoment, known: KnownCluster): Names {
  const { events } = known.log.history;
  if (!moment.past) return namesIn(events);
  const until = Math.min(moment.asOf, known.knownUntil ?? Infinity);
  const byCluster = remember(pastEvents, moment, () => new Map<KnownCluster, DeployEvent[]>());
  return namesIn(remember(byCluster, known, () => events.filter((event) => wasWrittenBy(event, until))));
}

/** Clusters, modules, users and branches. With no text, all of the first two. */
export function matchingNames(moment: FleetMoment, text: string): Match[] {
  const rankOf = rankerFor(text);
  const found = new Map<string, Match>();
  const note = (kind: keyof typeof PATHS, name: string, at: Seconds | null, { as = name, detail = '' } = {}): void => {
    const rank = rankOf(as);
    if (rank === null || (!text && (kind === 'user' || kind === 'branch'))) return;
    const match = found.get(`${kind} ${name}`) ?? {
      kind,
      name,
      path: PATHS[kind](name),
      detail: detail || null,
      lastDeployAt: at,
      rank,
    };
    if (at !== null) match.lastDeployAt = Math.max(at, match.lastDeployAt ?? at);
    match.rank = Math.min(rank, match.rank);
    found.set(`${kind} ${name}`, match);
  };

  for (const known of moment.known) {
    const [{ spec }, names] = [known.memory, namesAt(moment, known)];
    const lastAt = names.user.size ? Math.max(...names.user.values()) : null;
    const detail = known.retired ? 'no longer configured' : spec.environment;
    for (const as of [spec.id, spec.clusterName ?? spec.id, ...spec.aliases]) {
      note('cluster', spec.id, lastAt, { as, detail });
    }
    for (const module of moment.modules(spec.id) ?? []) note('module', module, null);
    for (const kind of ['module', 'user', 'branch'] as const) {
      for (const [name, at] of names[kind]) note(kind, name, at);
    }
    for (const { actor, branch, createdAt } of moment.ci.jobsOf(known)) {
      note('user', actor, createdAt);
      note('branch', branch, createdAt);
    }
  }
  return [...found.values()];
}
