import { z } from 'zod';
import { groupBy } from '@/lib/core/collections/sorted';
import { knownNames, readFilters } from '@/lib/core/display/known-names';
import { fieldOf, type StoryField, type StoryTable } from '@/lib/core/display/story-table';
import { notFound } from '@/lib/core/errors/request-error';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { inRolloutOrder } from '@/lib/core/fleet/rollout-order';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { progressOf, type RepositoryProgress } from '@/lib/core/git/repository';
import type { RepoSettings } from '@/lib/core/git/settings';
import { UNMERGED_WORDS } from '@/lib/core/git/side-branch';
import { clusterPath, commitPath, runPath } from '@/lib/core/pages/links';
import type { Seconds } from '@/lib/core/time/time';
import { rolloutQuery } from './api';
import { findRollouts, undeployedCommits } from './find-rollouts';
import { rolloutHeadline } from './headline';
import { ROLLOUT_MARKS } from './marks';
import { type Rollout, ROLLOUT_STATES, type RolloutState, type RolloutStop } from './rollout';

/** With more clusters than this, each environment folds into one column. */
const MOST_COLUMNS = 10;
const MOST_NAMED = 3;
const MOST_UNDEPLOYED = 8;

/** The clusters of one column that are in one state; the first few of them in full. */
export interface StopGroup {
  state: RolloutState;
  count: number;
  stops: RolloutStop[];
}

export interface RolloutNeeds extends FleetNeeds {
  settings: () => Pick<RepoSettings, 'rolloutOrder'>;
}

export const rolloutPageQuery = rolloutQuery.extend({
  commit: z.string().optional().describe('Also list every cluster for this one of the commits.'),
});

export interface RolloutData {
  asOf: Seconds;
  past: boolean;
  headline: string;
  detail: string;
  /** The commit that those two tell of. */
  featured?: string;
  environments: string[];
  repository: RepositoryProgress;
  /** `cluster` is null for a folded environment. */
  columns: { environment: string; cluster: string | null; size: number }[];
  rows: {
    commit: string;
    /** Set when it isn't on main. */
    origin: { words: string; calm: boolean } | null;
    info: CommitInfo | null;
    firstDeployedAt: Seconds;
    cells: StopGroup[][];
  }[];
  undeployed: { commits: CommitInfo[]; count: number };
  marks: typeof ROLLOUT_MARKS;
  /** Every cluster, for the commit that the link names. */
  focus: StoryTable | null;
}

export function rolloutView({ store, repository, settings }: RolloutNeeds, params: URLSearchParams): RolloutData {
  const query = readFilters(store, rolloutPageQuery, params);
  const moment = store.moment(query.at);
  const rollouts = findRollouts(repository, moment, query);
  const clusters = inRolloutOrder(moment.fleet().clusters, settings().rolloutOrder).filter(
    (one) => !query.environment || one.environment === query.environment,
  );
  const isFolded = clusters.length > MOST_COLUMNS;
  const columns = [...groupBy(clusters, ({ id, environment }) => (isFolded ? environment : id)).values()];
  const undeployed = undeployedCommits(repository, moment);
  return {
    asOf: moment.asOf,
    past: moment.past,
    ...rolloutHeadline(rollouts),
    environments: knownNames(moment, 'environment'),
    columns: columns.map(({ 0: first, length }) => {
      return { environment: first?.environment ?? '', cluster: isFolded ? null : (first?.id ?? ''), size: length };
    }),
    rows: rollouts.map(({ commit, branch, origin, firstDeployedAt, stops }) => {
      const byCluster = new Map(stops.map((stop) => [stop.cluster, stop]));
      const cells = columns.map((column) => groupsOf(column.flatMap(({ id }) => byCluster.get(id) ?? [])));
      const words = origin === 'unmerged' ? UNMERGED_WORDS : `off main: ${branch}`;
      return {
        commit,
        origin: origin === 'main' ? null : { words, calm: origin === 'unmerged' },
        info: repository.describe(commit),
        firstDeployedAt,
        cells,
      };
    }),
    undeployed: { commits: undeployed.slice(0, MOST_UNDEPLOYED), count: undeployed.length },
    marks: ROLLOUT_MARKS,
    focus: query.commit ? everyStop(rollouts, query.commit) : null,
    repository: progressOf(repository),
  };
}

export function stopField({ state, detail, runId, at }: RolloutStop): StoryField {
  const { glyph, word } = ROLLOUT_MARKS[state];
  return {
    mark: glyph,
    ...fieldOf(runId ? [{ href: runPath(runId), label: word }] : word, detail, at !== null && [{ time: at }]),
  };
}

/** Problems first. */
function everyStop(rollouts: Rollout[], commit: string): StoryTable {
  const rollout = rollouts.find((one) => isSameCommit(one.commit, commit));
  if (!rollout) {
    throw notFound(
      `${commit.slice(0, 80)} is not among the newest deployed commits. Its own page is ${commitPath(commit.slice(0, 80))}.`,
    );
  }
  const stops = ROLLOUT_STATES.flatMap((state) => rollout.stops.filter((stop) => stop.state === state));
  return {
    title: `${shortCommit(rollout.commit)} on each cluster`,
    columns: ['Cluster', 'State', 'Step', 'When'],
    rows: stops.map((stop) => [
      fieldOf([{ href: clusterPath(stop.cluster), label: stop.cluster }]),
      stopField({ ...stop, detail: null, at: null }),
      fieldOf(stop.detail),
      fieldOf(stop.at !== null && [{ time: stop.at }]),
    ]),
  };
}

function groupsOf(stops: RolloutStop[]): StopGroup[] {
  const byState = groupBy(stops, ({ state }) => state);
  return ROLLOUT_STATES.flatMap((state) => {
    const some = byState.get(state);
    return some ? [{ state, count: some.length, stops: some.slice(0, MOST_NAMED) }] : [];
  });
}
