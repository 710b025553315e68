import { z } from 'zod';
import { groupBy } from '@/lib/core/collections/lists';
import { clusterLink } from '@/lib/core/display/run-table';
import { unseenOf } from '@/lib/core/display/unseen';
import {
  type Block,
  blocksOf,
  type Field,
  field,
  type LegendEntry,
  needsLook,
  paragraph,
  section,
} from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { type RichText, type Span, spansListed, withCommands } from '@/lib/core/document/rich-text';
import { type Columns, sheetOf, timeCell } from '@/lib/core/document/sheet';
import { notFound } from '@/lib/core/errors/errors';
import { inRolloutOrder } from '@/lib/core/fleet/rollout-order';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import type { RepoSettings } from '@/lib/core/git/settings';
import { UNMERGED_WORDS } from '@/lib/core/git/side-branch';
import { clusterPath, commitPath, runPath, withQuery } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import { isoTime } from '@/lib/core/time/time';
import { rolloutQuery } from './api';
import { findRollouts, undeployedCommits } from './find-rollouts';
import { rolloutHeadline } from './headline';
import { type Rollout, ROLLOUT_STATES, type RolloutState, type RolloutStop } from './rollout';

/** With more clusters than this, each environment folds into one column. */
const MOST_COLUMNS = 10;
const MOST_NAMED = 3;
const MOST_UNDEPLOYED = 8;

const STATES: Record<RolloutState, LegendEntry> = {
  done: { mark: 'ok', word: 'done', meaning: 'every module was deployed at it' },
  covered: { mark: 'ok', word: 'included', meaning: 'it has these changes through other commits' },
  partial: { mark: 'differs', word: 'partly', meaning: 'only some modules' },
  running: { mark: 'running', word: 'running', meaning: 'under way' },
  stale: { mark: 'stale', word: 'stale', meaning: 'no sign of life' },
  failed: { mark: 'failed', word: 'failed', meaning: 'no retry at this commit has succeeded' },
  'not-yet': { mark: 'never', word: 'not yet', meaning: 'not deployed there' },
  skipped: { mark: 'removed', word: 'skipped', meaning: 'it took a later commit' },
  unknown: {
    mark: 'unknown',
    word: 'unknown',
    meaning: 'not seen since the commit set out, or its records of that time are gone',
  },
};

function stopField({ state, detail, runId, at }: RolloutStop): Field {
  const { mark, word } = STATES[state];
  return {
    mark,
    ...field(
      runId ? [{ href: runPath(runId), label: word }] : [{ muted: word }],
      detail,
      at !== null && [{ time: at }],
    ),
  };
}

/** A whole environment: a count for each state, and the clusters where they are few. `href` lists them all. */
function foldedField(stops: RolloutStop[], href: string): Field {
  const groups = ROLLOUT_STATES.map((state) => stops.filter((stop) => stop.state === state)).filter(
    ({ length }) => length,
  );
  const lines = groups.map((group): RichText => {
    const { word, mark } = STATES[group[0]?.state ?? 'unknown'];
    const names = group.map(({ cluster, runId }) => ({
      href: runId ? runPath(runId) : clusterPath(cluster),
      label: cluster,
    }));
    const isNamed = group.length <= MOST_NAMED || (needsLook(mark) && mark !== 'differs');
    return [{ href, label: `${group.length} ${word}` }, ...(isNamed ? [': ', ...spansListed(names, MOST_NAMED)] : [])];
  });
  return { mark: STATES[groups[0]?.[0]?.state ?? 'unknown'].mark, lines };
}

function commitField({ commit, branch, origin, firstDeployedAt }: Rollout, info: CommitInfo | null): Field {
  return field(
    [{ commit, info }, ' ', { time: firstDeployedAt }],
    info && [subjectSpan(info), ` · ${info.author}`],
    origin === 'unmerged' ? UNMERGED_WORDS : origin !== 'main' && [{ chip: `off main: ${branch}` }],
  );
}

function subjectSpan({ subject, links }: CommitInfo): Span {
  return links ? { href: links.pullRequest ?? links.commit, label: subject } : subject;
}

/** One commit on every cluster, problems first. */
function focusSection(rollouts: Rollout[], commit: string): Block {
  const rollout = rollouts.find((one) => isSameCommit(one.commit, commit));
  if (!rollout) {
    throw notFound(
      `${commit.slice(0, 80)} is not among the newest deployed commits. Its own page is ${commitPath(commit.slice(0, 80))}.`,
    );
  }
  const stops = ROLLOUT_STATES.flatMap((state) => rollout.stops.filter((stop) => stop.state === state));
  const rows = stops.map((stop) => ({
    fields: [
      field([clusterLink(stop.cluster)]),
      stopField({ ...stop, detail: null, at: null }),
      field(stop.detail),
      field(stop.at !== null && [{ time: stop.at }]),
    ],
  }));
  const columns = ['Cluster', 'State', 'Step', 'When'];
  return section(`${shortCommit(rollout.commit)} on each cluster`, { kind: 'table', columns, rows, wide: 2 });
}

function undeployedSection(commits: CommitInfo[]): Block {
  const rows = commits.map((info) => ({
    fields: [
      field([{ commit: info.sha, info }]),
      field([subjectSpan(info)]),
      field(info.risk),
      field(info.author),
      field([{ time: info.committedAt }]),
    ],
  }));
  const columns = ['Commit', 'Subject', 'Risk', 'Author', 'Merged'];
  return section(
    { title: 'Merged, and not yet on any cluster that we can see', aside: ['Commits on main that change a module'] },
    { kind: 'table', columns, rows, wide: 1, most: MOST_UNDEPLOYED },
  );
}

export function rolloutPage(repository: Repository, settings: () => Pick<RepoSettings, 'rolloutOrder'>): Page {
  return definePage({
    name: 'rollout',
    path: '/rollout',
    summary: "The newest commits' way across the clusters",
    query: rolloutQuery.extend({
      commit: z.string().optional().describe('Also list every cluster for this one of the commits.'),
    }),
    filters: {
      limit: { label: 'Commits', control: 'select', options: ['25', '50'], none: '10', words: '{} commits' },
      commit: { control: 'hidden' },
    },
    document(query, { moment }) {
      const { environment, limit } = query;
      const rollouts = findRollouts(repository, moment, query);
      const clusters = inRolloutOrder(moment.fleet().clusters, settings().rolloutOrder).filter(
        (one) => !environment || one.environment === environment,
      );
      const isFolded = clusters.length > MOST_COLUMNS;
      const columns = [...groupBy(clusters, (one) => (isFolded ? one.environment : one.id)).values()];
      const rows = rollouts.map((rollout) => {
        const byCluster = new Map(rollout.stops.map((stop) => [stop.cluster, stop]));
        const href = withQuery('/rollout', { environment, limit: String(limit), commit: rollout.commit });
        const fields = columns.map((column) => {
          const stops = column.flatMap(({ id }) => byCluster.get(id) ?? []);
          return stops[0] && !isFolded ? stopField(stops[0]) : foldedField(stops, href);
        });
        return { fields: [commitField(rollout, repository.describe(rollout.commit)), ...fields] };
      });
      const { headline, detail } = rolloutHeadline(rollouts);
      const { state, note } = repository.status;
      const doubt =
        state === 'ready' ? '' : "A cluster may have a commit's changes through another, and only git can tell. ";
      return {
        title: 'Rollout',
        heading: headline,
        lead: [detail],
        aside: repository.busy
          ? 'Asking git…'
          : state === 'ready'
            ? 'From the records and git'
            : 'From the records alone',
        blocks: blocksOf(
          note && paragraph(withCommands(doubt + note), 'caveat'),
          query.commit && focusSection(rollouts, query.commit),
          {
            kind: 'table',
            label: 'Commits by cluster',
            grid: !isFolded,
            columns: [
              'Commit and first deploy',
              ...columns.map(([first, ...rest]) =>
                isFolded ? `${first.environment}: ${counted(rest.length + 1, 'cluster')}` : first.id,
              ),
            ],
            heads: [
              {},
              ...columns.map(([first]) => (isFolded ? {} : { group: first.environment, href: clusterPath(first.id) })),
            ],
            rows,
            legend: Object.values(STATES),
            empty: 'A commit shows here once a cluster that can be read has a record of it. The matrix says which can.',
          },
          undeployedSection(undeployedCommits(repository, moment)),
        ),
        unseen: unseenOf(clusters, moment),
      };
    },
    sheet(query, { moment, url }) {
      const columns: Columns<{ rollout: Rollout; stop: RolloutStop }> = {
        as_of: () => isoTime(moment.asOf),
        commit: ({ rollout }) => rollout.commit,
        subject: ({ rollout }) => repository.describe(rollout.commit)?.subject,
        branch: ({ rollout }) => rollout.branch,
        cluster: ({ stop }) => stop.cluster,
        state: ({ stop }) => stop.state,
        detail: ({ stop }) => stop.detail,
        at: ({ stop }) => timeCell(stop.at),
        link: ({ stop }) => stop.runId && url(runPath(stop.runId)),
      };
      const rollouts = findRollouts(repository, moment, query);
      return sheetOf(
        columns,
        rollouts.map((rollout) => rollout.stops.map((stop) => ({ rollout, stop }))),
      );
    },
  });
}
