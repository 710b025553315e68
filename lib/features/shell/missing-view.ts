import { fleetQuery, readQuery, requireRun } from '@/lib/core/api/query';
import { subjectOf } from '@/lib/core/audit-log/run';
import { parseRunId } from '@/lib/core/audit-log/run-id';
import { filterOptions } from '@/lib/core/display/filter-options';
import { messageOf } from '@/lib/core/errors/errors';
import type { FleetStore } from '@/lib/core/feature/feature';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { clusterPath, modulePath, runPath, withQuery } from '@/lib/core/pages/links';
import { alike } from '@/lib/core/text/alike';
import { DAY, formatUtc } from '@/lib/core/time/time';

const MOST_SUGGESTIONS = 12;

export interface MissingView {
  heading: string;
  /** Null once it is there after all: its cluster has answered since. */
  why: string | null;
  suggestions: { label: string; href: string }[];
}

/** The likeliest first, and then the rest. */
function offered(sought: string, names: string[], pathOf: (name: string) => string): MissingView['suggestions'] {
  return [...new Set([...alike(sought, names), ...names])]
    .slice(0, MOST_SUGGESTIONS)
    .map((name) => ({ label: name, href: pathOf(name) }));
}

function missingRun(moment: FleetMoment, id: string): MissingView {
  const parts = parseRunId(id);
  const cluster = parts && moment.spec(parts.cluster)?.id;
  const near = cluster ? moment.runs({ cluster, to: parts.startedAt + DAY, limit: 5 }).runs : [];
  const suggestions = [
    ...near.map((run) => ({
      label: `${subjectOf(run)}, ${run.status}, ${formatUtc(run.startedAt)}`,
      href: runPath(run.id),
    })),
    { label: `All runs${cluster ? ` on ${cluster}` : ''}`, href: withQuery('/timeline', { cluster }) },
  ];
  const heading = 'There is no such run.';
  try {
    requireRun(moment, id);
    return { heading, why: null, suggestions };
  } catch (error) {
    return { heading, why: messageOf(error), suggestions };
  }
}

/** What to say of a link that leads nowhere: `kind` and `name` are the first two parts of its path. */
export function missingView(store: FleetStore, params: URLSearchParams): MissingView {
  const moment = store.moment(readQuery(fleetQuery, params).at);
  const [kind, name] = [params.get('kind'), params.get('name') ?? ''];
  const { clusters, modules } = filterOptions(moment);
  if (kind === 'runs' && name) return missingRun(moment, name);
  if (kind === 'clusters' && !moment.cluster(name)) {
    const why = "If it was renamed, add the former name to the cluster's `aliases`.";
    const heading = name ? `There is no cluster named ${name}.` : 'Which cluster?';
    return { heading, why: name && why, suggestions: offered(name, clusters, clusterPath) };
  }
  if (kind === 'modules') {
    const heading = name ? `There is no module named ${name}.` : 'Which module?';
    const why = 'No cluster is configured with it, or has a record of it.';
    return { heading, why: name && why, suggestions: offered(name, modules, modulePath) };
  }
  return { heading: 'There is no such page.', why: 'The link may have been cut short.', suggestions: [] };
}
