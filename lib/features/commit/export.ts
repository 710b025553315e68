import { EXPORT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { fieldOf, type StoryField, type StoryTable } from '@/lib/core/display/story-table';
import { notFound } from '@/lib/core/errors/request-error';
import type { Site } from '@/lib/core/feature/feature';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { shortCommit } from '@/lib/core/git/commit';
import { commitPath, runPath } from '@/lib/core/pages/links';
import type { Exportable } from '@/lib/core/report/export-types';
import { laidOut, type Taken, taken } from '@/lib/core/report/exportable';
import { withCommands } from '@/lib/core/document/rich-text';
import { type Tabular, tabularPicture, tabularReport } from '@/lib/core/report/story-table';
import { unseenOf } from '@/lib/core/report/unseen';
import { commitQuery } from './api';
import type { ReachCell } from './commit-trace';
import { REACH_MARKS } from './marks';
import { type CommitData, commitView } from './view';

type Needs = FleetNeeds & { site: Site };

function verdictField(cell: ReachCell | undefined): StoryField {
  if (!cell) return fieldOf();
  const { verdict, since, orEarlier, commit, missing, attempt } = cell;
  const { glyph, word } = REACH_MARKS[verdict];
  const lines = fieldOf(
    word,
    since !== null && ['since ', { time: since }, orEarlier ? ' or earlier' : ''],
    since === null && verdict !== 'unknown' && (commit ? ['at ', { commit }] : 'no good deploy on record'),
    attempt && [
      `a deploy ${missing ? 'with' : 'without'} it: `,
      { status: attempt.status, href: runPath(attempt.runId) },
    ],
  );
  return { mark: glyph, ...lines };
}

function tablesOf({ reach, running, runs }: CommitData): StoryTable[] {
  const { modules, clusters } = reach.state === 'known' ? reach.value : { modules: [], clusters: [] };
  const tables: StoryTable[] = [
    {
      title: 'Which clusters have its change',
      columns: ['Cluster', ...modules],
      rows: clusters.map(({ cluster, cells }) => [
        fieldOf(cluster),
        ...modules.map((module) => verdictField(cells.find((cell) => cell.module === module))),
      ]),
    },
    {
      title: 'Where this very commit is running',
      columns: ['Cluster', 'Modules', 'Since'],
      rows: running.map(({ cluster, modules: words, first }) => [
        fieldOf(cluster),
        fieldOf(words),
        fieldOf([{ time: first.since }, first.orEarlier ? ' or earlier' : '']),
      ]),
    },
    {
      title: 'Its newest deploys',
      columns: ['Started', 'Cluster', 'What', 'Status', 'By'],
      rows: runs.map(({ id, startedAt, cluster, subject, status, user }) => [
        fieldOf([{ time: startedAt }]),
        fieldOf(cluster),
        fieldOf(subject),
        fieldOf([{ status, href: runPath(id) }]),
        fieldOf(user),
      ]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

async function takeCommit(needs: Needs, params: URLSearchParams): Promise<Taken<Tabular>> {
  const whole = new URLSearchParams([...params, ['all', '1']]);
  const view = await whenAnswered(needs.repository, () => commitView(needs, whole), EXPORT_PATIENCE_MS);
  const { asOf, past, commit, info, headline, detail, reach, about, runs } = view;
  const why = reach.state === 'unknown' ? reach.why : null;
  if (!info && why && runs.length === 0) throw notFound(`${headline} ${why}`);
  const subject = info ? `${info.subject}, by ${info.author}${info.risk ? `; risk: ${info.risk}` : ''}. ` : '';
  const fleet = needs.store.moment(past ? asOf : null).fleet();
  const own = { title: `Commit ${shortCommit(commit)}`, heading: headline, lead: [subject, ...withCommands(detail)] };
  return taken(
    needs.site,
    { asOf, past, tables: tablesOf(view), notes: [about, why].filter((note) => note !== null) },
    { ...own, filters: null, unseen: unseenOf(fleet.clusters, fleet), path: commitPath(commit) },
  );
}

export function commitExport(needs: Needs): Exportable {
  return {
    name: 'commit',
    path: 'commits/{commit}',
    parameters: commitQuery,
    take: laidOut((params) => takeCommit(needs, params), tabularPicture, tabularReport),
  };
}
