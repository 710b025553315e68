import { deployerOf, subjectOf } from '@/lib/core/audit-log/run';
import { isDated } from '@/lib/core/catalogue/cluster';
import { clusterLink } from '@/lib/core/display/run-table';
import { unseenOf } from '@/lib/core/display/unseen';
import { forgeLinks } from '@/lib/core/document/commit-item';
import {
  type Block,
  blocksOf,
  type Field,
  field,
  type LegendEntry,
  list,
  paragraph,
  section,
} from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { editLine } from '@/lib/core/git/edit-words';
import type { Repository } from '@/lib/core/git/repository';
import { UNMERGED_WORDS } from '@/lib/core/git/side-branch';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { commitQuery } from './api';
import { type CommitTrace, type Presence, type Reach, type ReachCell, traceHeadline } from './commit-trace';
import { traceCommit } from './trace-commit';

const MOST_CLUSTERS = 25;

const VERDICTS: Record<ReachCell['verdict'], LegendEntry> = {
  holds: { mark: 'ok', word: 'has it', meaning: 'its last good version has the commit, with its lines unchanged' },
  'same-change': { mark: 'ok', word: 'has the same change', meaning: 'through another commit' },
  'not-needed': { mark: 'ok', word: 'does not need it', meaning: 'an older version with the same contents' },
  lacks: { mark: 'differs', word: 'lacks it', meaning: 'the module needs a deploy there' },
  edited: { mark: 'differs', word: 'edited since', meaning: 'it arrived, and a later commit changed the same lines' },
  reverted: { mark: 'abandoned', word: 'reverted', meaning: 'a later commit undid it' },
  unknown: { mark: 'unknown', word: 'unknown', meaning: "the cluster or its commit can't be read" },
  pending: { mark: 'never', word: 'asking git…', meaning: 'the answer fills in by itself' },
};

function sinceText(time: Seconds, runId: string | null, orEarlier: boolean): RichText {
  return [{ time, href: runId ? runPath(runId) : undefined }, orEarlier ? ' or earlier' : ''];
}

function clusterField(id: string, moment: FleetMoment): Field {
  const state = moment.state(id);
  return field([clusterLink(id)], state && isDated(state, moment) && ['as of ', { time: state.observedAt ?? 0 }]);
}

function verdictField(cell: ReachCell | undefined): Field {
  if (!cell) return field();
  const { verdict, since, orEarlier, commit, runId, missing, attempt, why } = cell;
  const { mark, word } = VERDICTS[verdict];
  const held: RichText = commit ? [{ muted: ' at ' }, { commit }] : [{ muted: ': no good deploy on record' }];
  const when: RichText =
    since === null
      ? held
      : [{ muted: verdict === 'edited' ? ', arrived ' : ' since ' }, ...sinceText(since, runId, orEarlier)];
  const tried = attempt && [
    `a deploy ${missing ? 'with' : 'without'} it: `,
    { status: attempt.status, href: runPath(attempt.runId) },
  ];
  return { mark, ...field([word, ...(verdict === 'unknown' ? [] : when)], tried, why && withCommands(why)) };
}

function reachSection({ modules, clusters }: Reach, moment: FleetMoment): Block {
  const verdicts = new Set(clusters.flatMap(({ cells }) => cells.map(({ verdict }) => verdict)));
  const rows = clusters.map(({ cluster, cells }) => ({
    rank: cells.some(({ attempt }) => attempt && attempt.status !== 'running')
      ? 0
      : cells.some(({ missing }) => missing)
        ? 1
        : 3 - Number(cells.some(({ verdict }) => verdict === 'unknown')),
    fields: [
      clusterField(cluster, moment),
      ...modules.map((module) => verdictField(cells.find((cell) => cell.module === module))),
    ],
  }));
  return section(
    { title: 'Which clusters have its change', aside: ['Per module that it changes. Blank: it changes nothing there'] },
    {
      kind: 'table',
      label: 'Clusters and the modules that the commit changes',
      columns: ['Cluster', ...modules],
      rows: rows.length > MOST_CLUSTERS ? rows.toSorted((a, b) => a.rank - b.rank) : rows,
      grid: true,
      most: MOST_CLUSTERS,
      legend: [...verdicts].map((verdict) => VERDICTS[verdict]),
    },
  );
}

function aboutSection({ info, onMain, unmerged, reach }: CommitTrace, repository: Repository): Block | null {
  if (!info) return null;
  const { files, tooling } = reach.state === 'known' ? reach.value : { files: null, tooling: [] };
  const scripts = tooling.length ? ` Every deploy uses ${listed(tooling)}; a change there isn't drift.` : '';
  const text: RichText = [
    { commit: info.sha, info },
    { muted: ` by ${info.author}, committed ` },
    { time: info.committedAt, whole: true },
    { muted: [info.risk && ` · risk: ${info.risk}`, unmerged && ` · ${UNMERGED_WORDS}`].filter(Boolean).join('') },
    ...(onMain === false && !unmerged ? [' ', { chip: 'off main' }] : []),
  ];
  const note =
    files && (files.length ? `Files: ${listed(files, 8)}.${scripts}` : 'It changes no file in the OSDC folder.');
  const { modules = [], clusters = [] } = reach.state === 'known' ? reach.value : {};
  const edits = editLine(repository, { sha: info.sha, modules, clusters: clusters.map(({ cluster }) => cluster) });
  return section(info.subject, paragraph(edits), list([{ text, note, links: forgeLinks(info) }]));
}

function runningSection(running: Presence[], moment: FleetMoment): Block {
  const rows = running.map(({ cluster, modules, others }) => {
    const names = modules.map(({ module }) => module);
    const most = others.length > 0 && others.length < names.length ? `all but ${listed(others)}` : listed(names);
    const { since, runId, orEarlier } = modules.reduce((a, b) => (b.since < a.since ? b : a));
    const words = others.length === 0 && names.length > 1 ? `all ${names.length}` : most;
    return { fields: [clusterField(cluster, moment), field(words), field(sinceText(since, runId, orEarlier))] };
  });
  return section(
    { title: 'Where this very commit is running', width: 'half' },
    {
      kind: 'table',
      label: 'Clusters that run the commit',
      columns: ['Cluster', 'Modules', 'Since'],
      rows,
      wide: 1,
      most: MOST_CLUSTERS,
      empty: 'It is not the last good version of any module.',
    },
  );
}

function deploysSection({ commit, runs, hasMoreRuns }: CommitTrace): Block {
  const label = hasMoreRuns ? 'All of them on the timeline' : 'On the timeline';
  const rows = runs.map((run) => ({
    fields: [
      field([clusterLink(run.cluster)]),
      field([{ status: run.status }]),
      field([{ time: run.startedAt, href: runPath(run.id) }]),
      field(subjectOf(run)),
      field([{ muted: deployerOf(run) }]),
    ],
  }));
  return section(
    {
      title: hasMoreRuns ? 'Its newest deploys' : 'Its deploys',
      aside: [{ href: withQuery('/timeline', { commit: shortCommit(commit) }), label }],
      width: 'half',
    },
    {
      kind: 'table',
      label: 'Deploys of the commit',
      columns: ['Cluster', 'Status', 'Started', 'What', 'By'],
      rows,
      wide: 3,
    },
  );
}

export function commitPage(repository: Repository): Page {
  return definePage({
    name: 'commit',
    path: '/commits/{commit}',
    summary: 'Where a commit or pull request has got to',
    query: commitQuery,
    command: { name: 'where', logOnly: true },
    document(query, { moment }) {
      const trace = traceCommit(repository, moment, query.commit);
      const { commit, info, reach, runs } = trace;
      const { headline, detail } = traceHeadline(trace);
      const doubt = runs.length ? "We can't tell which modules it changes, or which later commits hold it. " : '';
      return {
        title: `Commit ${shortCommit(commit)}`,
        heading: headline,
        lead: withCommands(detail),
        missing: !info && reach.state === 'unknown' && !runs.length ? `${headline} ${reach.why}` : undefined,
        blocks: blocksOf(
          aboutSection(trace, repository),
          reach.state === 'unknown' && paragraph(withCommands(doubt + reach.why), 'caveat'),
          reach.state === 'known' && reachSection(reach.value, moment),
          ...(runs.length
            ? [runningSection(trace.running, moment), deploysSection(trace)]
            : [info && paragraph('No deploy of this very commit is on record.', 'quiet')]),
        ),
        unseen: unseenOf(moment.fleet().clusters, moment),
      };
    },
  });
}
