import { z } from 'zod';
import { atParam, requireCluster } from '@/lib/core/api/query';
import { groupBy } from '@/lib/core/collections/sorted';
import { topByRank } from '@/lib/core/collections/top-by-rank';
import { type AttentionCard, findingCard } from '@/lib/core/display/attention-cards';
import { type FreshnessDisplay, freshnessDisplayOf, freshnessSummary } from '@/lib/core/display/freshness';
import { readFilters } from '@/lib/core/display/known-names';
import type { Site } from '@/lib/core/feature/feature';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import type { Warnings } from '@/lib/core/feature/warnings';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import type { RichText } from '@/lib/core/document/rich-text';
import { counted, listed } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { keyOfRow, versionDifferences } from '@/lib/core/versions/differences';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { isKnown, isMismatched, isSameVersion, type VersionRow } from '@/lib/core/versions/version-row';
import { versionsHeadline } from './headline';
import { skewsOf } from './skew';

/** More would make a table that nobody reads; those that need a look are kept. */
const MOST_COLUMNS = 16;
/** Of too many, those that need no look only fill up what a window holds. */
const COLUMNS_IN_VIEW = 8;
const CALM = 4;
const MOST_CARDS = 6;

export interface VersionsNeeds extends FleetNeeds {
  versions: FleetVersions;
  site: Site;
  warnings: Warnings;
}

export const versionsQuery = z.object({
  at: atParam,
  baseline: z.string().optional().describe('The cluster to compare with first.'),
  environment: z.string().optional(),
  cluster: z.string().optional().describe("Part of a cluster's id."),
  module: z.string().optional(),
});

export type VersionsQuery = z.output<typeof versionsQuery>;

export interface VersionCell {
  /** `wrong`: skewed, or something else runs. `differs`: from the baseline. */
  tone: 'ok' | 'differs' | 'wrong' | 'unknown';
  declared: string | null;
  /** The cluster says that it runs just that. */
  confirmed: boolean;
  /** Lines below it, such as `runs 1.34`. */
  notes: string[];
  /** Why `declared` is null. */
  why: string | null;
  /** The deploy that declared it. */
  runId: string | null;
}

export interface VersionsView {
  asOf: Seconds;
  past: boolean;
  heading: string;
  lead: RichText;
  freshness: string;
  cards: AttentionCard[];
  columns: { id: string; environment: string; freshness: FreshnessDisplay; reason: string | null; baseline: boolean }[];
  /** A cell is null where the module is not part of the cluster. */
  rows: { label: string; module: string; cells: (VersionCell | null)[] }[];
  legend: { tone: VersionCell['tone'] | 'confirmed'; text: string }[];
  /** What wasn't looked at, and what was left out. */
  notes: string[];
  options: { environments: string[]; modules: string[]; clusters: string[] };
}

const LEGEND: VersionsView['legend'] = [
  { tone: 'ok', text: 'declared at the last good commit' },
  { tone: 'confirmed', text: 'and seen running' },
  { tone: 'differs', text: 'differs from the baseline, the first column that has it' },
  { tone: 'wrong', text: "isn't what runs, or isn't the controller's" },
  { tone: 'unknown', text: "can't be read" },
];

/** The clusters that the filters leave, each with its rows. */
export function versionsIn(
  versions: FleetVersions,
  moment: FleetMoment,
  query: VersionsQuery,
): { cluster: ClusterState; rows: VersionRow[] }[] {
  const { environment, cluster: part = '', module } = query;
  return moment
    .fleet()
    .clusters.filter(
      (one) => (!environment || one.environment === environment) && one.id.toLowerCase().includes(part.toLowerCase()),
    )
    .map((cluster) => ({
      cluster,
      rows: versions.of(cluster, moment).filter((row) => !module || row.module === module),
    }));
}

function cellOf(row: VersionRow, cluster: ClusterState, differs: boolean, isSkewed: boolean): VersionCell {
  const { declared, running, why, module } = row;
  const confirmed = declared !== null && running.length > 0 && running.every((one) => isSameVersion(one, declared));
  const runs = running.length && !confirmed ? [`runs ${running.join(', ')}${row.deploying ? ', deploying' : ''}`] : [];
  return {
    tone: isSkewed || isMismatched(row) ? 'wrong' : differs ? 'differs' : isKnown(row) ? 'ok' : 'unknown',
    declared,
    confirmed,
    notes: [...runs, ...(isSkewed ? ["not the controller's"] : [])],
    why,
    runId: cluster.cells.find((cell) => cell.module === module)?.good?.runId ?? null,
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

export function versionsView({ store, repository, versions }: VersionsNeeds, params: URLSearchParams): VersionsView {
  const query = readFilters(store, versionsQuery, params, { clusterByPart: true });
  const moment = store.moment(query.at);
  const fleet = moment.fleet();
  const chosen = query.baseline && requireCluster(moment, query.baseline).memory.spec.id;
  const inOrder = [...fleet.clusters.filter(({ id }) => id === chosen), ...fleet.clusters];
  const reference = inOrder.flatMap((cluster) => versions.of(cluster, moment));
  const first = chosen || reference.find(({ declared }) => declared !== null)?.cluster;
  const differing = new Set(versionDifferences(reference, reference).map(({ row }) => row));

  const matching = versionsIn(versions, moment, query).map(({ cluster, rows }) => {
    const skewed = skewsOf(cluster, moment, versions.of(cluster, moment)).lasting.map(({ row }) => row);
    const cells = rows.map(
      (row) => [keyOfRow(row), cellOf(row, cluster, differing.has(row), skewed.includes(row))] as const,
    );
    return { cluster, rows, cells: new Map(cells) };
  });
  const rankOf = ({ cluster, cells }: (typeof matching)[number]): number => {
    const has = (tone: VersionCell['tone']): boolean => [...cells.values()].some((cell) => cell.tone === tone);
    return cluster.id === first ? 0 : has('wrong') ? 1 : has('differs') ? 2 : has('unknown') ? 3 : CALM;
  };
  const wanted = matching.length > MOST_COLUMNS ? matching.filter((one) => rankOf(one) < CALM) : matching;
  const shown = topByRank(matching, Math.min(MOST_COLUMNS, Math.max(COLUMNS_IN_VIEW, wanted.length)), rankOf);
  const rows = shown.flatMap(({ rows }) => rows);
  const read = shown.flatMap(({ cluster, rows }) => (cluster.observedAt === null ? [] : rows));
  const byComponent = [...groupBy(rows, ({ component }) => component).values()].flat();
  const skewed = matching.flatMap(({ cluster }) => cluster.findings.filter(({ kind }) => kind === 'version-skew'));
  const more = matching.length - shown.length;
  return {
    asOf: fleet.asOf,
    past: fleet.past,
    ...versionsHeadline(versions, moment),
    freshness: freshnessSummary(fleet),
    cards: skewed.slice(0, MOST_CARDS).map(findingCard),
    columns: shown.map(({ cluster }) => {
      const { id, environment, reason } = cluster;
      return { id, environment, reason, freshness: freshnessDisplayOf(cluster, fleet), baseline: id === first };
    }),
    rows: [...groupBy(byComponent, keyOfRow)].map(([key, [{ label, module }]]) => ({
      ...{ label, module },
      cells: shown.map(({ cells }) => cells.get(key) ?? null),
    })),
    legend: LEGEND,
    notes: [
      ...(more
        ? [`Left out: the ${counted(more, 'cluster')} that least need a look. Search for one, or take the CSV.`]
        : []),
      ...whyNotes(read, repository),
      ...(rows.some(({ running }) => running.length)
        ? []
        : ["What really runs wasn't looked at: that takes a live cluster."]),
    ],
    options: {
      environments: [...new Set(fleet.clusters.map(({ environment }) => environment))],
      modules: [...new Set(reference.map(({ module }) => module))],
      clusters: fleet.clusters.flatMap(({ id, observedAt }) => (observedAt === null ? [] : id)),
    },
  };
}
