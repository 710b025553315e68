import { isSeen } from '@/lib/core/catalogue/cluster';
import type { RichText } from '@/lib/core/document/rich-text';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { listed, spelled } from '@/lib/core/text/words';
import { differenceWords, keyOfRow, rowsIn, versionDifferences } from '@/lib/core/versions/differences';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { isKnown, isMismatched, type VersionRow } from '@/lib/core/versions/version-row';

const labelsOf = (rows: VersionRow[]): string => listed([...new Set(rows.map(({ label }) => label))], 3);

function mismatchSentence(rows: VersionRow[]): RichText {
  const mismatched = rows.filter(isMismatched);
  const clusters = [...new Set(mismatched.map(({ cluster }) => cluster))];
  const where = clusters.length > 1 ? spelled(clusters.length, 'cluster') : listed(clusters);
  return clusters.length
    ? ['What runs is not what was declared on ', where, ': ', { strong: labelsOf(mismatched) }, '. ']
    : [];
}

/** Whether prod has staging's versions. It names what it couldn't compare. */
export function versionsHeadline(versions: FleetVersions, moment: FleetMoment): { heading: string; lead: RichText } {
  const all = moment.fleet().clusters.flatMap((cluster) => versions.of(cluster, moment));
  const [staging, prod] = [rowsIn('staging', versions, moment), rowsIn('prod', versions, moment)];
  const mismatches = mismatchSentence(all);
  if (all.some(({ pending }) => pending)) return { heading: 'Reading the versions from the repository…', lead: [] };
  if (!all.some(isKnown)) return { heading: 'No version can be read.', lead: [] };

  const [declared, running] = [
    staging.filter((row) => row.declared !== null),
    staging.filter((row) => row.running.length),
  ];
  const [declaring, seen] = [new Set(declared.map(keyOfRow)), new Set(running.map(keyOfRow))];
  const isCompared = (row: VersionRow): boolean =>
    (row.declared !== null && declaring.has(keyOfRow(row))) || (row.running.length > 0 && seen.has(keyOfRow(row)));
  const differences = versionDifferences(prod, staging);
  const staged = new Set(staging.map(({ module }) => module));
  const left = prod.filter((row) => !isCompared(row));
  if (left.length === prod.length) {
    return { heading: "We can't compare prod's versions with staging's.", lead: mismatches };
  }
  const unstaged = [...new Set(left.flatMap(({ module }) => (staged.has(module) ? [] : module)))];
  const unread = left.filter(({ module }) => staged.has(module));
  const unseen = moment.fleet().clusters.filter((c) => c.environment === 'prod' && !isSeen(c, moment));
  const untold = [
    ...(unread.length
      ? [`${labelsOf(unread)} on ${listed([...new Set(unread.map(({ cluster }) => cluster))], 2)}`]
      : []),
    ...(unstaged.length ? [`${listed(unstaged, 3)} (no staging)`] : []),
    ...(unseen.length ? [`${spelled(unseen.length, 'prod cluster')} that can't be read`] : []),
  ];
  const caveat = untold.length ? [`Not compared: ${untold.join('; ')}.`] : [];
  if (!differences.length) {
    const heading = `Prod has staging's versions${untold.length ? ', wherever we can compare' : ''}.`;
    return { heading, lead: [...mismatches, ...caveat] };
  }
  const count = new Set(differences.map(({ row }) => row.label)).size;
  return {
    heading: `Prod differs from staging in ${spelled(count, 'version')}.`,
    lead: [...differenceWords(differences, 'staging'), '. ', ...mismatches, ...caveat],
  };
}

/** `Declared: Karpenter 1.12.0; KEDA 2.16.1 or 2.17.0.`, for a question that its filters narrow. */
export function heldVersions(rows: VersionRow[]): string {
  const components = [...new Set(rows.map(({ label }) => label))].map((label) => {
    const declared = rows.flatMap((row) => (row.label === label ? (row.declared ?? 'unknown') : []));
    return `${label} ${[...new Set(declared)].join(' or ')}`;
  });
  return components.length ? `Declared: ${listed(components, 4)}.` : 'No known component fits these filters.';
}
