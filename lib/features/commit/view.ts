import { readQuery, switchParam } from '@/lib/core/api/query';
import { deployerOf, type Run, subjectOf } from '@/lib/core/audit-log/run';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { isDated } from '@/lib/core/fleet/cluster';
import { known } from '@/lib/core/git/answer';
import { listed } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { commitQuery } from './api';
import { type CommitTrace, type Presence, type Reach, traceHeadline } from './commit-trace';
import { REACH_MARKS } from './marks';
import { traceCommit } from './trace-commit';

const MOST_CLUSTERS = 25;

export interface CommitData extends Omit<CommitTrace, 'runs' | 'running'> {
  /** Its files, in words. */
  about: string | null;
  marks: typeof REACH_MARKS;
  /** `first` is the module that has had it for longest. */
  running: { cluster: string; modules: string; first: Presence['modules'][number] }[];
  asOf: Seconds;
  past: boolean;
  headline: string;
  detail: string;
  /** How many clusters each table leaves out. */
  unlisted: { reach: number; running: number };
  /** The clusters whose records are from an earlier moment. */
  dated: { cluster: string; observedAt: Seconds }[];
  runs: (Pick<Run, 'id' | 'cluster' | 'status' | 'user' | 'branch' | 'startedAt'> & { subject: string })[];
}

/** In a large fleet, the clusters that lack the change come first, then those that may. */
function problemsFirst(clusters: Reach['clusters']): Reach['clusters'] {
  if (clusters.length <= MOST_CLUSTERS) return clusters;
  const rank = ({ cells }: Reach['clusters'][number]): number => {
    if (cells.some(({ attempt }) => attempt && attempt.status !== 'running')) return 0;
    return cells.some(({ missing }) => missing) ? 1 : cells.some(({ verdict }) => verdict === 'unknown') ? 2 : 3;
  };
  return clusters.toSorted((a, b) => rank(a) - rank(b));
}

function runningRow({ cluster, modules, others }: Presence): CommitData['running'][number] {
  const names = modules.map(({ module }) => module);
  const most = others.length > 0 && others.length < names.length ? `all but ${listed(others)}` : listed(names);
  const words = others.length === 0 && names.length > 1 ? `all ${names.length}` : most;
  return { cluster, modules: words, first: modules.reduce((a, b) => (b.since < a.since ? b : a)) };
}

function aboutOf({ files, tooling }: Reach): string {
  const scripts = tooling.length ? ` Every deploy uses ${listed(tooling)}; a change there isn't drift.` : '';
  return files.length ? `Files: ${listed(files, 8)}.${scripts}` : 'It changes no file in the OSDC folder.';
}

export function commitView({ store, repository }: FleetNeeds, params: URLSearchParams): CommitData {
  const { commit, at, all } = readQuery(commitQuery.extend({ all: switchParam }), params);
  const most = all ? Infinity : MOST_CLUSTERS;
  const moment = store.moment(at);
  const trace = traceCommit(repository, moment, commit);
  const { reach, running } = trace;
  const concerned = reach.state === 'known' ? reach.value.clusters : [];
  const beyond = ({ length }: unknown[]): number => Math.max(0, length - most);
  return {
    ...trace,
    ...traceHeadline(trace),
    reach:
      reach.state === 'known' ? known({ ...reach.value, clusters: problemsFirst(concerned).slice(0, most) }) : reach,
    running: running.slice(0, most).map(runningRow),
    marks: REACH_MARKS,
    about: trace.info && reach.state === 'known' ? aboutOf(reach.value) : null,
    unlisted: { reach: beyond(concerned), running: beyond(running) },
    asOf: moment.asOf,
    past: moment.past,
    dated: moment
      .fleet()
      .clusters.filter((cluster) => isDated(cluster, moment))
      .map(({ id, observedAt }) => ({ cluster: id, observedAt: observedAt ?? 0 })),
    runs: trace.runs.map((run) => {
      const { id, cluster, status, branch, startedAt } = run;
      return { id, cluster, status, user: deployerOf(run), branch, startedAt, subject: subjectOf(run) };
    }),
  };
}
