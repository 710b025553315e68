import { isSeen } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import type { RichText } from '@/lib/core/document/rich-text';
import { inBaselineOrder, isTrial } from '@/lib/core/fleet/drift';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { listed, spelled } from '@/lib/core/text/words';
import type { FleetVersions } from './fleet-versions';
import { disagreement, type VersionRow } from './version-row';

/** A component whose version isn't its baseline's. */
export interface VersionDifference {
  row: VersionRow;
  baseline: VersionRow;
  version: string;
  baselineVersion: string;
}

export const keyOfRow = ({ module, component }: VersionRow): string => `${module} ${component}`;

/** Holds each row against the first of `reference` that knows the same component of the same module. */
export function versionDifferences(rows: readonly VersionRow[], reference: readonly VersionRow[]): VersionDifference[] {
  const [declaring, running] = [new Map<string, VersionRow>(), new Map<string, VersionRow>()];
  for (const row of reference.toReversed()) {
    if (row.declared !== null) declaring.set(keyOfRow(row), row);
    if (row.running.length) running.set(keyOfRow(row), row);
  }
  return rows.flatMap((row) => {
    const key = keyOfRow(row);
    for (const baseline of [declaring.get(key), running.get(key)]) {
      const found = baseline && disagreement(row, baseline);
      if (found) return [{ row, baseline, version: found.a, baselineVersion: found.b }];
    }
    return [];
  });
}

const MOST_NAMED = 2;

/** `ARC chart (0.14.17 on prod-a; staging has 0.14.18)`, for each component. */
export function differenceWords(differences: readonly VersionDifference[], reference: string): RichText {
  const groups = [...groupBy(differences, ({ row }) => row.label)];
  if (groups.length > MOST_NAMED) return [{ strong: listed([...groups.map(([label]) => label)], 4) }];
  return groups.flatMap(([label, group], n): RichText => {
    const distinct = (of: (one: VersionDifference) => string): string[] => [...new Set(group.map(of))];
    const clusters = distinct(({ row }) => row.cluster);
    const where = clusters.length > 1 ? spelled(clusters.length, 'cluster') : listed(clusters);
    const [theirs, ours] = [distinct((one) => one.baselineVersion), distinct((one) => one.version)];
    return [
      n ? ' and ' : '',
      { strong: label },
      ` (${listed(ours, 2)} on ${where}; ${reference} has ${listed(theirs, 2)})`,
    ];
  });
}

/** These clusters' rows in the order in which they give a baseline, with those of trials apart. */
export function baselineRows(
  clusters: readonly ClusterState[],
  versions: FleetVersions,
  moment: FleetMoment,
): { settled: VersionRow[]; trials: VersionRow[] } {
  const [settled, trials]: [VersionRow[], VersionRow[]] = [[], []];
  for (const cluster of inBaselineOrder(clusters)) {
    const tried = new Set(cluster.cells.filter(isTrial).map(({ module }) => module));
    for (const row of versions.of(cluster, moment)) (tried.has(row.module) ? trials : settled).push(row);
  }
  return { settled, trials };
}

/** How the versions of the prod clusters that can be seen stand to those of all of staging. */
export interface VersionParity {
  prod: VersionRow[];
  staging: VersionRow[];
  differences: VersionDifference[];
  /** Where staging's clusters disagree with each other about something that prod runs. A trial is no split. */
  split: VersionDifference[];
}

export function versionParity(versions: FleetVersions, moment: FleetMoment): VersionParity {
  const fleet = moment.fleet();
  const seenIn = (environment: string): ClusterState[] =>
    fleet.clusters.filter((cluster) => cluster.environment === environment && isSeen(cluster, fleet));
  const prod = seenIn('prod').flatMap((cluster) => versions.of(cluster, moment));
  const { settled, trials } = baselineRows(seenIn('staging'), versions, moment);
  const staging = [...settled, ...trials];
  // While git reads one of staging's, another cluster would stand in for it, and then give way.
  const awaited = new Set(staging.filter(({ pending }) => pending).map(keyOfRow));
  const inProd = new Set(prod.map(keyOfRow));
  return {
    prod,
    staging,
    differences: versionDifferences(prod, staging).filter(({ row }) => !awaited.has(keyOfRow(row))),
    split: versionDifferences(settled, settled).filter(({ row }) => inProd.has(keyOfRow(row))),
  };
}
