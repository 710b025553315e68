import { isSeen } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import type { Document } from '@/lib/core/document/document';
import { type RichText, spansInWords } from '@/lib/core/document/rich-text';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { withQuery } from '@/lib/core/pages/links';
import { listed, spelled } from '@/lib/core/text/words';
import { keyOfRow, type VersionDifference, type VersionParity, versionParity } from '@/lib/core/versions/differences';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { isKnown, isMismatched, type VersionRow } from '@/lib/core/versions/version-row';

/** A heading names up to this many components. The sentence below it names them all. */
const MOST_IN_HEADING = 3;

const distinct = <One>(all: readonly One[], of: (one: One) => string): string[] => [...new Set(all.map(of))];
const labelsOf = (rows: VersionRow[]): string =>
  listed(
    distinct(rows, ({ label }) => label),
    3,
  );

function whereOf(rows: VersionRow[]): string {
  const clusters = distinct(rows, ({ cluster }) => cluster);
  return clusters.length > 1 ? spelled(clusters.length, 'cluster') : listed(clusters);
}

function inHeading(differences: VersionDifference[]): string {
  const labels = distinct(differences, ({ row }) => row.label);
  return labels.length > MOST_IN_HEADING ? spelled(labels.length, 'version') : listed(labels);
}

/** `Karpenter is 1.12.0 on two clusters, not 1.13.0`, for each component. */
function detailOf(differences: VersionDifference[]): RichText {
  const groups = [...groupBy(differences, ({ row }) => row.label)];
  const linkOf = (label: string, [first]: VersionDifference[]): RichText[number] => ({
    label,
    href: withQuery('/versions', { module: first?.row.module }),
  });
  if (groups.length > MOST_IN_HEADING) return [...spansInWords(groups.map((group) => linkOf(...group))), ' differ. '];
  return groups.flatMap(([label, group]): RichText => {
    const [ours, theirs] = [distinct(group, (one) => one.version), distinct(group, (one) => one.baselineVersion)];
    const [where, others] = [whereOf(group.map(({ row }) => row)), whereOf(group.map(({ baseline }) => baseline))];
    return [linkOf(label, group), ` is ${listed(ours, 2)} on ${where}, and ${listed(theirs, 2)} on ${others}. `];
  });
}

/** Prod's rows for which staging has nothing of the same kind, declared or running. */
function uncompared({ prod, staging }: VersionParity): VersionRow[] {
  const keysOf = (holds: (row: VersionRow) => boolean): Set<string> => new Set(staging.filter(holds).map(keyOfRow));
  const [declaring, seen] = [keysOf((row) => row.declared !== null), keysOf((row) => row.running.length > 0)];
  const isCompared = (row: VersionRow): boolean =>
    (row.declared !== null && declaring.has(keyOfRow(row))) || (row.running.length > 0 && seen.has(keyOfRow(row)));
  return prod.filter((row) => !isCompared(row));
}

/** Whether prod has the versions of all of staging. The remark names what couldn't be compared. */
export function versionsHeadline(
  versions: FleetVersions,
  moment: FleetMoment,
): Pick<Document, 'heading' | 'lead' | 'leadMark'> & { remark: string } {
  const { clusters } = moment.fleet();
  const all = clusters.flatMap((cluster) => versions.of(cluster, moment));
  const parity = versionParity(versions, moment);
  const { prod, staging, differences, split } = parity;
  const mismatched = all.filter(isMismatched);
  const lead: RichText = [
    ...detailOf(differences),
    ...(differences.length && split.length ? [`Staging is split on ${inHeading(split)}. `] : detailOf(split)),
    ...(mismatched.length
      ? ['What runs is not what was declared on ', whereOf(mismatched), ': ', { strong: labelsOf(mismatched) }, '. ']
      : []),
  ];
  const found = differences.length
    ? `Prod differs from staging in ${inHeading(differences)}.`
    : split.length > 0 && `Staging is split on ${inHeading(split)}, so prod matches only part of it.`;
  const saying = (heading: string, remark = ''): ReturnType<typeof versionsHeadline> =>
    lead.length
      ? { heading, lead, leadMark: found ? 'differs' : 'stale', remark }
      : { heading, lead: [remark], remark: '' };

  const pending = all.filter((row) => row.pending);
  if (pending.length)
    return saying(
      found || 'Reading the versions from the repository…',
      found ? `Git is still reading ${labelsOf(pending)}.` : '',
    );
  if (!all.some(isKnown)) return saying('No version can be read.');
  const left = uncompared(parity);
  if (left.length === prod.length) return saying("We can't compare prod's versions with staging's.");

  const [staged, inProd] = [new Set(staging.map(({ module }) => module)), new Set(prod.map(keyOfRow))];
  const unstaged = distinct(
    left.filter(({ module }) => !staged.has(module)),
    ({ module }) => module,
  );
  const unread = [
    ...left.filter(({ module }) => staged.has(module)),
    ...staging.filter((row) => !isKnown(row) && inProd.has(keyOfRow(row))),
  ];
  const unseen = ['staging', 'prod'].flatMap((name) => {
    const { length } = clusters.filter((one) => one.environment === name && !isSeen(one, moment));
    return length ? spelled(length, `${name} cluster`) : [];
  });
  const untold = [
    ...unseen,
    ...(unread.length ? [`${labelsOf(unread)} on ${whereOf(unread)}`] : []),
    ...(unstaged.length ? [`${listed(unstaged, 3)} (no staging)`] : []),
  ];
  const heading = found || `Prod has staging's versions${untold.length ? ', wherever we can compare' : ''}.`;
  return saying(heading, untold.length ? `Not compared: ${untold.join('; ')}.` : '');
}

/** `Declared: Karpenter 1.12.0; KEDA 2.16.1 or 2.17.0.`, for a question that its filters narrow. */
export function heldVersions(rows: VersionRow[]): string {
  const components = [...new Set(rows.map(({ label }) => label))].map((label) => {
    const declared = rows.flatMap((row) => (row.label === label ? (row.declared ?? 'unknown') : []));
    return `${label} ${[...new Set(declared)].join(' or ')}`;
  });
  return components.length ? `Declared: ${listed(components, 4)}.` : 'No known component fits these filters.';
}
