import { isSeen } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import type { RichText } from '@/lib/core/document/rich-text';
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

/** The rows of the clusters that can be seen in one environment. */
export function rowsIn(environment: string, versions: FleetVersions, moment: FleetMoment): VersionRow[] {
  const fleet = moment.fleet();
  const seen = fleet.clusters.filter((cluster) => cluster.environment === environment && isSeen(cluster, fleet));
  return seen.flatMap((cluster) => versions.of(cluster, moment));
}
