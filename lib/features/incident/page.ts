import { z } from 'zod';
import { atParam, rangeQuery, requireCluster } from '@/lib/core/api/query';
import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import { gapNotes, gapSentences, gapsWithin } from '@/lib/core/audit-log/gaps';
import { countsAsDeploy, isFailure } from '@/lib/core/audit-log/run';
import { topByRank } from '@/lib/core/collections/lists';
import { unrecordedTable } from '@/lib/core/display/unrecorded-table';
import { ciNote } from '@/lib/core/display/witness-notes';
import { type Block, type Document, list, section, type Section, type Table } from '@/lib/core/document/document';
import { definePage, type Page, type PageContext } from '@/lib/core/document/page';
import { spansListed } from '@/lib/core/document/rich-text';
import { badRequest } from '@/lib/core/errors/errors';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { byHandSentence, unrecordedIn } from '@/lib/core/fleet/unrecorded';
import { withQuery } from '@/lib/core/pages/links';
import { isPerCluster, type Tool, toolAddress } from '@/lib/core/pages/tool-links';
import { listed } from '@/lib/core/text/words';
import { DAY, formatUtc, HOUR, isoTime, MINUTE, type Seconds } from '@/lib/core/time/time';
import { deployedTable, shippedTable } from './deployed';
import { endOf, failedTests, failuresTable, type KeptDiagnosis } from './failures';
import { incidentHeading, incidentLead } from './headline';

const USUAL_LENGTH = 6 * HOUR;
/** Each is compared with what ran before it. */
const MOST_RUNS = 600;
const MOST_ROWS = 60;
const MOST_GAPS = 6;
const MOST_LINKS = 20;

const incidentQuery = z.object({
  ...rangeQuery.shape,
  environment: z.string().optional(),
  cluster: z.string().optional(),
  at: atParam,
});

type IncidentQuery = z.output<typeof incidentQuery>;
type Scope = Pick<IncidentQuery, 'environment' | 'cluster'>;

interface IncidentNeeds extends FleetNeeds {
  keptDiagnosis: KeptDiagnosis;
  tools: () => Tool[];
  matrixAt: (at: Seconds | null, scope: Scope) => Block;
}

/** The rows stand oldest first. Where they are cut, the newest of each rank stay. */
function tableSection(title: string, table: Table): Section {
  const rows = table.rows.map((row, n, { length }) => ({ ...row, rank: (row.rank ?? 0) - n / length }));
  return section(title, { ...table, rows, most: MOST_ROWS });
}

function rangeOf(query: IncidentQuery, { asOf }: FleetMoment): TimeRange {
  const to = Math.min(query.to ?? Infinity, asOf);
  // On the minute, so that a page which follows the clock doesn't work out another past every second.
  const from = query.from ?? to - USUAL_LENGTH - (to % MINUTE);
  if (from <= to) return { from, to };
  throw badRequest(`The window begins at ${formatUtc(from)}, after its end at ${formatUtc(to)}. Swap them.`);
}

function notWatchedNote(clusters: string[], ends: FleetMoment[]): string | false {
  const unwatched = clusters.filter((id) =>
    ends.some((end) => !end.liveSummary(id)?.checked.includes('changed-by-hand')),
  );
  const where = unwatched.length === clusters.length ? '' : ` on ${listed(unwatched, 6)}`;
  return (
    unwatched.length > 0 && `Changes by hand may be missing${where}: the workloads weren't being watched throughout.`
  );
}

function toolsSections(tools: Tool[], clusters: string[], window: TimeRange): Section[] {
  const items = tools.map((tool) => {
    const labels = isPerCluster(tool) ? clusters : ['Open'];
    const links = labels.map((label) => ({ label, href: toolAddress(tool, label, window) }));
    return { name: tool.name, text: spansListed(links, MOST_LINKS) };
  });
  return items.length ? [section({ title: 'This window in other tools', notPictured: true }, list(items))] : [];
}

function incidentDocument(needs: IncidentNeeds, query: IncidentQuery, { moment, paper }: PageContext): Document {
  const { store, repository } = needs;
  const { from, to } = rangeOf(query, moment);
  const window = { from, to, moment, repository, paper };
  const cluster = query.cluster && requireCluster(moment, query.cluster).memory.spec.id;
  const scope = { environment: query.environment, cluster };
  const clusters = moment.matching(scope).map(({ memory }) => memory.spec.id);
  if (query.environment && clusters.length === 0) {
    throw badRequest(
      `No cluster${cluster ? ` named ${cluster}` : ''} is in the environment ${query.environment.slice(0, 80)}.`,
    );
  }

  const runs = moment.runs({ ...scope, from, to, range: query.range, limit: Infinity }).runs;
  const deploys = runs.filter(countsAsDeploy);
  const told = topByRank(deploys, MOST_RUNS, ({ status }) => Number(status === 'completed')).toReversed();
  // Tests may fail in the window although their deploy ended before it.
  const tested = moment
    .runs({ ...scope, from: from - DAY, to, limit: Infinity })
    .runs.filter((run) => failedTests(run).length > 0 && from <= endOf(run) && endOf(run) <= to);
  const unfinished = runs.filter((run) => !['completed', 'running'].includes(run.status) && endOf(run) <= to);
  const troubled = [...unfinished, ...tested].sort((a, b) => endOf(a) - endOf(b)).slice(-MOST_RUNS);
  const unrecorded = unrecordedIn(moment, clusters, window);
  const unrecordedOf = (byHand: boolean): Table =>
    unrecordedTable(
      unrecorded.filter((one) => one.byHand === byHand),
      from,
    );
  const end = to === moment.asOf && !moment.past ? null : to;
  const matrix = (when: string, at: Seconds | null): Section => {
    const href = withQuery('/', { ...scope, at: at === null ? null : isoTime(at) });
    const title = `The matrix ${when}, at ${formatUtc(at ?? to)}`;
    return section({ title, aside: [{ href, label: 'Open this matrix' }] }, needs.matrixAt(at, scope));
  };
  const gaps = gapSentences(gapNotes(gapsWithin(moment.gaps(scope), window), to), MOST_GAPS);
  const counts = {
    deploys: deploys.toReversed(),
    failed: deploys.filter((run) => isFailure(run) && endOf(run) <= to),
    testsFailed: [...new Set(tested.map((run) => run.cluster))],
  };
  return {
    title: 'Incident report',
    heading: incidentHeading(counts) + byHandSentence(unrecorded, from),
    lead: incidentLead(window, counts, gaps.length > 0),
    pinned: { from: isoTime(from), to: isoTime(to) },
    blocks: [
      tableSection('What failed, and why', failuresTable(troubled, moment, needs.keptDiagnosis)),
      tableSection('What changed by hand', unrecordedOf(true)),
      tableSection('What else was wrong in the clusters', unrecordedOf(false)),
      tableSection('What was deployed', deployedTable(told, window)),
      tableSection('What that shipped', shippedTable(told, window)),
      ...toolsSections(needs.tools(), clusters, window),
      matrix('before', from),
      matrix('after', end),
    ],
    unseen: [
      deploys.length > told.length &&
        `The tables stop at ${MOST_RUNS} deploys. Choose a shorter window, an environment or a cluster for the rest.`,
      notWatchedNote(clusters, [store.moment(from), store.moment(end)]),
      deploys.length > 0 &&
        !repository.facts &&
        `What the deploys shipped can't be told. ${repository.status.note ?? ''}`,
      !paper && repository.busy && "Git hasn't answered yet, so more may have been shipped.",
      ciNote(moment, 'runs'),
      ...gaps,
    ].flatMap((note) => note || []),
  };
}

export function incidentPage(needs: IncidentNeeds): Page {
  return definePage({
    name: 'incident',
    path: '/incident',
    summary: 'What happened in a window: what failed and why, what changed, and the matrix at both ends',
    query: incidentQuery,
    // The window stands in the report's second sentence.
    filters: { from: { none: '6 hours before', words: null }, to: { words: null } },
    document: (query, context) => incidentDocument(needs, query, context),
  });
}
