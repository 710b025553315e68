import { z } from 'zod';
import { atParam, readQuery, requireCluster, switchParam } from '@/lib/core/api/query';
import { topByRank } from '@/lib/core/collections/top-by-rank';
import { ciNote } from '@/lib/core/display/ci-note';
import { liveNote } from '@/lib/core/display/live-note';
import type { StoryField, StoryTable } from '@/lib/core/display/story-table';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { mainNote } from '@/lib/core/git/git-ref';
import { progressOf, type RepositoryProgress } from '@/lib/core/git/repository';
import type { RepoSettings } from '@/lib/core/git/settings';
import type { Tabular } from '@/lib/core/report/story-table';
import { counted, listed } from '@/lib/core/text/words';
import { formatAge, type Seconds } from '@/lib/core/time/time';
import { promotionHeadline } from './headline';
import { type Plan, planOf } from './plan';
import { clusterRow, commitRank, commitRow, obstacleRow, TABLES } from './tables';

export interface PromotionNeeds extends FleetNeeds {
  settings: () => Pick<RepoSettings, 'rolloutOrder'>;
}

export const promotionQuery = z.object({
  cluster: z.string().optional().describe('For a deploy to this cluster alone.'),
  at: atParam,
});

const MOST_ROWS = { obstacles: 12, commits: 30, clusters: 15 };

export interface PromotionView extends Tabular {
  asOf: Seconds;
  past: boolean;
  heading: string;
  lead: string;
  repository: RepositoryProgress;
  /** `main is b1ce4a6, 5h old` */
  mainAge: string | null;
  /** To choose from. */
  clusters: string[];
}

export function promotionOf(
  { store, repository, settings }: PromotionNeeds,
  params: URLSearchParams,
): { moment: FleetMoment; plan: Plan; heading: string; lead: string } {
  const { at, cluster } = readQuery(promotionQuery, params);
  const moment = store.moment(at);
  const only = cluster && requireCluster(moment, cluster).memory.spec.id;
  const plan = planOf(repository, moment, settings().rolloutOrder, only);
  return { moment, plan, ...promotionHeadline(plan, moment, repository.busy) };
}

export function promotionView(needs: PromotionNeeds, params: URLSearchParams): PromotionView {
  const { moment, plan, heading, lead } = promotionOf(needs, params);
  const { all } = readQuery(z.object({ all: switchParam }), params);
  const table = <Item>(
    name: keyof typeof TABLES,
    items: Item[],
    rowOf: (item: Item) => StoryField[],
    rank: (item: Item) => number,
  ): StoryTable[] => {
    const shown = all ? items : topByRank(items, MOST_ROWS[name], rank);
    return items.length ? [{ ...TABLES[name], rows: shown.map(rowOf), more: items.length - shown.length }] : [];
  };
  const troubled = [...new Set(plan.obstacles.map(({ cluster }) => cluster))];
  const main = plan.main.state === 'known' ? plan.main.value : null;
  const strangers = (needs.settings().rolloutOrder ?? []).filter((name) => !moment.cluster(name));
  return {
    asOf: moment.asOf,
    past: moment.past,
    heading,
    lead,
    repository: progressOf(needs.repository),
    mainAge: main && `main is ${shortCommit(main.sha)}, ${formatAge(main.committedAt, moment.asOf)} old`,
    clusters: moment.fleet().clusters.map(({ id }) => id),
    tables: [
      ...table('obstacles', plan.obstacles, obstacleRow, () => 0),
      ...table('commits', plan.commits, commitRow, commitRank),
      ...table(
        'clusters',
        main ? plan.clusters : [],
        (cluster) => clusterRow(cluster, plan, moment),
        ({ state, modules }) =>
          troubled.includes(state.id) ? troubled.indexOf(state.id) - troubled.length : modules.length ? 0 : 1,
      ),
    ],
    notes: [
      main && mainNote(main, moment),
      plan.harmless > 0 && `Left out: ${counted(plan.harmless, 'commit')} that would change no module.`,
      main &&
        plan.clusters.some(({ state }) => moment.runnerImages(state.id).length > 0) &&
        "Unless it is pinned, the runner image is resolved as the deploy runs, so git can't tell whether it would change.",
      main && needs.repository.status.note,
      ciNote(moment, 'fleet'),
      liveNote(
        plan.clusters.map(({ state }) => state),
        moment,
      ),
      strangers.length > 0 && `dashboard.rolloutOrder names ${listed(strangers, 4)}, and there is no such cluster.`,
    ].filter((note) => typeof note === 'string'),
  };
}
