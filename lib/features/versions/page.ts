import { z } from 'zod';
import { atParam, requireCluster } from '@/lib/core/api/query';
import { groupBy, topByRank } from '@/lib/core/collections/lists';
import { findingCard } from '@/lib/core/display/attention-cards';
import { clusterHead, freshnessDisplayOf, freshnessSummary } from '@/lib/core/display/freshness';
import { moduleLink } from '@/lib/core/display/run-table';
import { unseenOf } from '@/lib/core/display/unseen';
import {
  type Document,
  type Field,
  field,
  type LegendEntry,
  type Mark,
  needsLook,
  type Table,
  underLead,
} from '@/lib/core/document/document';
import { definePage, type Page, type PageContext } from '@/lib/core/document/page';
import { type Columns, sheetOf } from '@/lib/core/document/sheet';
import type { FleetNeeds, Warnings } from '@/lib/core/feature/feature';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { clustersLike, namedWithBaselines } from '@/lib/core/fleet/named-clusters';
import type { Repository } from '@/lib/core/git/repository';
import { runPath } from '@/lib/core/pages/links';
import { counted, listed } from '@/lib/core/text/words';
import { isoTime } from '@/lib/core/time/time';
import { baselineRows, keyOfRow, versionDifferences } from '@/lib/core/versions/differences';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { isKnown, isMismatched, isSameVersion, type VersionRow } from '@/lib/core/versions/version-row';
import { heldVersions, versionsHeadline } from './headline';
import { skewsOf } from './skew';

/** More would make a table that nobody reads; those that need a look are kept. */
const MOST_COLUMNS = 16;
/** Of too many, those that need no look only fill up what a window holds. */
const COLUMNS_IN_VIEW = 8;
const CALM = 4;
const MOST_CARDS = 6;

export interface VersionsNeeds extends FleetNeeds {
  versions: FleetVersions;
  warnings: Warnings;
}

export const versionsQuery = z.object({
  at: atParam,
  environment: z.string().optional(),
  cluster: z.string().optional().describe("Part of a cluster's id."),
  module: z.string().optional(),
  baseline: z.string().optional().describe('The cluster to compare with first.'),
});

type VersionsQuery = z.output<typeof versionsQuery>;

const LEGEND: LegendEntry[] = [
  { mark: 'ok', word: 'running', meaning: 'seen on the cluster' },
  { mark: 'differs', word: 'differs', meaning: 'from the baseline' },
  { mark: 'stale', word: 'wrong', meaning: "it isn't what runs, or isn't the controller's" },
  { mark: 'unknown', word: 'unknown', meaning: "it can't be read" },
];

/** The clusters that the filters leave, each with its rows. */
function versionsIn(
  versions: FleetVersions,
  moment: FleetMoment,
  query: VersionsQuery,
): { cluster: ClusterState; rows: VersionRow[] }[] {
  const { module } = query;
  return clustersLike(moment.fleet().clusters, query).map((cluster) => ({
    cluster,
    rows: versions.of(cluster, moment).filter((row) => !module || row.module === module),
  }));
}

function versionField(row: VersionRow, cluster: ClusterState, differs: boolean, isSkewed: boolean): Field {
  const { declared, running, module } = row;
  if (!isKnown(row) && row.pending) return field([{ muted: '…' }]);
  if (!isKnown(row)) return { mark: 'unknown', ...field('?') };
  const confirmed = declared !== null && running.length > 0 && running.every((one) => isSameVersion(one, declared));
  const runs = running.length ? `runs ${running.join(', ')}${row.deploying ? ', deploying' : ''}` : null;
  const runId = cluster.cells.find((cell) => cell.module === module)?.good?.runId;
  return {
    mark: isSkewed || isMismatched(row) ? 'stale' : differs ? 'differs' : confirmed ? 'ok' : undefined,
    ...field(
      declared !== null && runId
        ? [{ href: runPath(runId), label: declared }]
        : (declared ?? (row.pending ? '…' : '?')),
      confirmed ? 'running' : runs,
      differs && 'differs',
      isSkewed && "not the controller's",
    ),
  };
}

/** Why versions are missing on clusters that were read, once for each cause. */
function whyNotes(rows: VersionRow[], { facts, status }: Repository): string[] {
  if (!facts) return status.note ? [`Declared versions come from the repository. ${status.note}`] : [];
  const causes = [
    ...groupBy(
      rows.filter(({ why }) => why),
      ({ why }) => why,
    ),
  ];
  return causes.slice(0, 4).map(([why, alike]) => {
    const distinct = (of: (row: VersionRow) => string): string => listed([...new Set(alike.map(of))], 2);
    return `${distinct(({ label }) => label)} on ${distinct(({ cluster }) => cluster)}: ${why}`;
  });
}

function versionsDocument(
  { repository, versions }: VersionsNeeds,
  query: VersionsQuery,
  { moment, command }: PageContext,
): Document {
  const fleet = moment.fleet();
  const chosen = query.baseline && requireCluster(moment, query.baseline).memory.spec.id;
  const rowsOf = (clusters: ClusterState[]): VersionRow[] => {
    const { settled, trials } = baselineRows(clusters, versions, moment);
    return [...settled, ...trials];
  };
  const reference = [
    ...rowsOf(fleet.clusters.filter(({ id }) => id === chosen)),
    ...[...groupBy(fleet.clusters, ({ environment }) => environment).values()].flatMap(rowsOf),
  ];
  const first = chosen || reference.find(({ declared, pending }) => declared !== null || pending)?.cluster;
  const awaited = new Set(reference.filter(({ cluster, pending }) => pending && cluster === first).map(keyOfRow));
  const differing = new Set(
    versionDifferences(reference, reference)
      .filter(({ row }) => !awaited.has(keyOfRow(row)))
      .map(({ row }) => `${row.cluster} ${keyOfRow(row)}`),
  );

  const matching = versionsIn(versions, moment, query).map(({ cluster, rows }) => {
    const skewed = skewsOf(cluster, moment, versions.of(cluster, moment)).lasting.map(({ row }) => keyOfRow(row));
    const cells = rows.map((row) => {
      const key = keyOfRow(row);
      return [key, versionField(row, cluster, differing.has(`${row.cluster} ${key}`), skewed.includes(key))] as const;
    });
    return { cluster, rows, cells: new Map(cells) };
  });
  const rankOf = ({ cluster, cells }: (typeof matching)[number]): number => {
    const has = (mark: Mark): boolean => [...cells.values()].some((cell) => cell.mark === mark);
    return cluster.id === first ? 0 : has('stale') ? 1 : has('differs') ? 2 : has('unknown') ? 3 : CALM;
  };
  const wanted = matching.length > MOST_COLUMNS ? matching.filter((one) => rankOf(one) < CALM) : matching;
  const shown = topByRank(matching, Math.min(MOST_COLUMNS, Math.max(COLUMNS_IN_VIEW, wanted.length)), rankOf);
  const rows = shown.flatMap(({ rows }) => rows);
  const read = shown.flatMap(({ cluster, rows }) => (cluster.observedAt === null ? [] : rows));
  const byComponent = [...groupBy(rows, ({ component }) => component).values()].flat();
  const skewed = matching.flatMap(({ cluster }) => cluster.findings.filter(({ kind }) => kind === 'version-skew'));
  const more = matching.length - shown.length;
  const freshness = shown.map(({ cluster }) => freshnessDisplayOf(cluster, fleet));
  const lines = [...groupBy(byComponent, keyOfRow)].map(([key, [{ label, module }]]) => ({
    fields: [
      field(label, [moduleLink(module)]),
      ...shown.map(({ cells }, n) => ({
        ...(cells.get(key) ?? field()),
        dated: cells.has(key) && freshness[n]?.tone !== 'current',
      })),
    ],
  }));
  const standsOut = ({ fields }: Table['rows'][number]): boolean => fields.some(({ mark }) => needsLook(mark));
  const table: Table = {
    kind: 'table',
    label: 'Components by clusters',
    grid: true,
    columns: ['Component', ...shown.map(({ cluster }) => cluster.id)],
    heads: [
      {},
      ...shown.map(({ cluster }) => clusterHead(cluster, freshnessDisplayOf(cluster, fleet), cluster.id === first)),
    ],
    rows: lines.toSorted((a, b) => Number(standsOut(b)) - Number(standsOut(a))),
    legend: LEGEND.filter(({ mark }) => lines.some(({ fields }) => fields.some((one) => one.mark === mark))),
    empty: 'No module with a known component fits these filters.',
  };
  const isNarrowed = command && Boolean(query.cluster ?? query.environment ?? query.module);
  const { remark, ...headline } = isNarrowed
    ? { heading: heldVersions(matching.flatMap((one) => one.rows)), remark: '' }
    : versionsHeadline(versions, moment);
  const told = isNarrowed ? { ...fleet, clusters: matching.map(({ cluster }) => cluster) } : fleet;
  return {
    title: 'Versions',
    ...headline,
    aside: freshnessSummary(told),
    blocks: [
      ...underLead(remark ? [remark] : []),
      { kind: 'cards', cards: skewed.map(findingCard), acknowledged: [], most: MOST_CARDS, banner: true },
      table,
    ],
    notes: [
      `As each last good commit declares${rows.some(({ running }) => running.length) ? '' : "; what runs wasn't checked"}.`,
      more > 0 && `The CSV has ${counted(more, 'more cluster')}.`,
      ...whyNotes(read, repository),
    ],
    unseen: unseenOf(told.clusters, fleet),
    filters: {
      cluster: fleet.clusters.length > MOST_COLUMNS || query.cluster ? {} : { control: 'hidden' },
      module: { options: [...new Set(reference.map(({ module }) => module))] },
      baseline: {
        options: fleet.clusters.flatMap(({ id, observedAt }) => (observedAt === null ? [] : id)),
        none: chosen ? 'Default' : (first ?? 'None'),
      },
    },
  };
}

type VersionLine = Pick<VersionRow, 'cluster' | 'module' | 'component' | 'declared' | 'why'> & {
  running: string | null;
};

/** What scripts get, as JSON or as CSV. */
export function versionLines(versions: FleetVersions, moment: FleetMoment, query: VersionsQuery): VersionLine[] {
  return versionsIn(versions, moment, query)
    .flatMap(({ rows }) => rows)
    .map(({ cluster, module, component, declared, running, why, pending }) => ({
      ...{ cluster, module, component, declared },
      running: running.join(', ') || null,
      why: pending ? 'The repository is still being read.' : why,
    }));
}

export function versionsPage(needs: VersionsNeeds): Page {
  return definePage({
    name: 'versions',
    path: '/versions',
    summary: "Each component's version on each cluster, as declared and as running",
    query: versionsQuery,
    filters: {
      cluster: { control: 'text', words: 'clusters named like {}' },
      baseline: { label: 'Baseline', control: 'select' },
    },
    command: { needs: namedWithBaselines },
    document: (query, context) => versionsDocument(needs, query, context),
    sheet(query, { moment }) {
      const columns: Columns<VersionLine> = {
        as_of: () => isoTime(moment.asOf),
        cluster: ({ cluster }) => cluster,
        module: ({ module }) => module,
        component: ({ component }) => component,
        declared: ({ declared }) => declared,
        running: ({ running }) => running,
        why: ({ why }) => why,
      };
      return sheetOf(columns, [versionLines(needs.versions, moment, query)]);
    },
  });
}
