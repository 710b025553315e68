import type { Sheet } from '@/lib/core/document/page';
import { type Columns, sheetOf, timeCell } from '@/lib/core/document/sheet';
import { notFound } from '@/lib/core/errors/errors';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { ModuleChange } from '@/lib/core/plan/changes';
import { isoTime } from '@/lib/core/time/time';
import { answeredPlan, type PlanNeeds, type PlanQuery } from './answer';
import type { PlannedCommit } from './commits';

/** A line for each commit of each module of each cluster; a module that has none to name has one line. */
export function promotionSheet(needs: PlanNeeds, query: PlanQuery, moment: FleetMoment): Sheet {
  const { plan, commit: main, commits, lead } = answeredPlan(needs, moment, query);
  // An empty sheet would read as "nothing to ship".
  if (!main && !plan.pending) throw notFound(lead);
  const planned = new Map(commits.map((commit) => [commit.info, commit]));
  const columns: Columns<{ cluster: string; change: ModuleChange; commit?: PlannedCommit }> = {
    as_of: () => isoTime(moment.asOf),
    main: () => main?.sha,
    cluster: ({ cluster }) => cluster,
    module: ({ change }) => change.module,
    change: ({ change }) => change.change,
    from_commit: ({ change }) => change.from,
    commit: ({ commit }) => commit?.info.sha,
    subject: ({ commit }) => commit?.info.subject,
    author: ({ commit }) => commit?.info.author,
    risk: ({ commit }) => commit?.info.risk,
    staging: ({ commit, change }) =>
      commit?.staging.unstaged.includes(change.module) ? 'no-staging' : commit?.staging.state,
    staging_since: ({ commit, change }) =>
      commit?.staging.unstaged.includes(change.module) ? null : timeCell(commit?.staging.soak?.since),
    why: ({ change }) => change.why,
  };
  const batches = plan.clusters.map(({ state: { id: cluster }, modules }) =>
    modules.flatMap((change) =>
      change.ships.length
        ? change.ships.map((info) => ({ cluster, change, commit: planned.get(info) }))
        : [{ cluster, change }],
    ),
  );
  return sheetOf(columns, batches);
}
