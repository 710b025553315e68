import { EXPORT_PATIENCE_MS, SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { readQuery } from '@/lib/core/api/query';
import { fieldOf, type StoryField, type StoryTable } from '@/lib/core/display/story-table';
import { notFound } from '@/lib/core/errors/request-error';
import type { Site } from '@/lib/core/feature/feature';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Exportable, Sheet } from '@/lib/core/report/export-types';
import { laidOut, sheetOf, type Taken, taken } from '@/lib/core/report/exportable';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';
import type { Columns } from '@/lib/core/report/sheets';
import { type Tabular, tabularPicture, tabularReport } from '@/lib/core/report/story-table';
import { unseenOf } from '@/lib/core/report/unseen';
import { isoTime } from '@/lib/core/time/time';
import { compareQuery } from './api';
import { compareClusters, type CompareNeeds, type ModuleComparison } from './compare-clusters';
import { requireFound } from './party';
import { type CompareData, type ComparedModule, compareView, type Side } from './view';

type Needs = CompareNeeds & { site: Site };
type Compared = CompareData & { comparison: NonNullable<CompareData['comparison']> };

const MARKS = { differs: 'differs', unknown: 'unknown', matches: 'ok', apart: 'removed' } as const;
const MOST_COMMITS = 8;

async function comparedOf(needs: Needs, params: URLSearchParams, patienceMs: number): Promise<Compared> {
  const { comparison, ...view } = await whenAnswered(needs.repository, () => compareView(needs, params), patienceMs);
  if (!comparison) throw notFound('It takes two clusters to compare, or one and the repository.');
  requireFound(comparison.from, comparison.to);
  return { ...view, comparison };
}

function sideField(side: Side | null): StoryField {
  if (!side) return fieldOf([{ muted: 'not part of it' }]);
  const { commit, cell } = side;
  const latest = cell?.latest && cell.state !== 'ok' && `latest deploy: ${cell.state}`;
  return fieldOf(commit === null ? 'no good deploy' : [{ commit }], cell?.marks.join(', '), cell?.note, latest);
}

function commitLines(title: string, commits: CommitInfo[], count: number): RichText[] {
  const lines = commits
    .slice(0, MOST_COMMITS)
    .map((info): RichText => [{ commit: info.sha, info }, ` ${info.subject}`]);
  const rest = count > lines.length ? [[`and ${count - lines.length} older ones`]] : [];
  return lines.length ? [[`${title}:`], ...lines, ...rest] : [];
}

function moduleRow(one: ComparedModule): StoryField[] {
  const { verdict, explanation, titles, keys } = one.words;
  return [
    fieldOf(one.module),
    { mark: MARKS[one.agreement], ...fieldOf(verdict) },
    sideField(one.from),
    sideField(one.to),
    fieldOf(
      one.agreement !== 'matches' && explanation !== null && withCommands(explanation),
      ...commitLines(titles.commits, one.commits, one.behind),
      ...commitLines(titles.extraCommits, one.extraCommits, one.ahead),
      ...keys,
    ),
  ];
}

async function takeComparison(needs: Needs, params: URLSearchParams): Promise<Taken<Tabular>> {
  const { asOf, past, repository, comparison } = await comparedOf(needs, params, EXPORT_PATIENCE_MS);
  const { from, to, headline, detail, open, rest, mainNote } = comparison;
  const table: StoryTable = {
    title: 'Modules',
    columns: ['Module', 'How they compare', from.name, `${to.name} (baseline)`, 'What differs'],
    rows: [...open, ...rest].map(moduleRow),
  };
  const commits = [from, to].flatMap(({ name, commit }) =>
    commit ? `${name} is ${commit.sha}: ${commit.subject}` : [],
  );
  const notes = [...commits, mainNote, repository.note].filter((note) => note !== null);
  const fleet = needs.store.moment(past ? asOf : null).fleet();
  const unseen = unseenOf(
    fleet.clusters.filter(({ id }) => id === from.id || id === to.id),
    fleet,
  );
  const own = { title: `${from.name} against ${to.name}`, heading: headline, lead: [detail], filters: null, unseen };
  return taken(
    needs.site,
    { asOf, past, tables: [table], notes },
    { ...own, path: '/compare', query: { from: from.id, to: to.id } },
  );
}

async function comparisonSheet(needs: Needs, params: URLSearchParams): Promise<Sheet> {
  const { asOf, comparison } = await comparedOf(needs, params, SCRIPT_PATIENCE_MS);
  const moment = needs.store.moment(readQuery(compareQuery.partial(), params).at);
  // The page's lists are cut short.
  const { from, to, modules } = compareClusters(needs, moment, comparison.from.id, comparison.to.id);
  const hashes = (commits: CommitInfo[]): string => commits.map(({ sha }) => sha).join(' ');
  const columns: Columns<ModuleComparison> = {
    as_of: () => isoTime(asOf),
    from: () => from.id,
    to: () => to.id,
    module: ({ module }) => module,
    drift: ({ drift }) => drift,
    from_commit: (one) => one.from?.commit,
    to_commit: (one) => one.to?.commit,
    commits: ({ commits }) => hashes(commits),
    extra_commits: ({ extraCommits }) => hashes(extraCommits),
    keys: ({ words }) => words.keys.join('; '),
    why: ({ why }) => why,
  };
  return sheetOf(asOf, columns, [modules]);
}

export function compareExport(needs: Needs): Exportable {
  const parameters = compareQuery.omit({ module: true }).partial();
  return {
    name: 'compare',
    path: 'compare',
    parameters,
    take: laidOut((params) => takeComparison(needs, params), tabularPicture, tabularReport),
    sheet: { parameters, take: (params) => comparisonSheet(needs, params) },
  };
}
