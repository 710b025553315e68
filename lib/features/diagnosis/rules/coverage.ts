import { groupBy } from '@/lib/core/collections/lists';
import { capitalized, listed } from '@/lib/core/text/words';
import { hasRunnerSets } from '@/lib/core/workloads/plan';
import { type Listing, sawAll, type WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import { helmNamespaceOf, type Target } from '@/lib/core/workloads/target';

function nameOf(resource: string): string {
  return resource === 'secrets' ? 'helm releases' : resource.replace(/\..*/, '');
}

function sayGap(resources: string[], where: string, { why, detail }: NonNullable<Listing['gap']>): string {
  const sentence = capitalized(`${listed(resources.map(nameOf))}${where}`);
  switch (why) {
    case 'forbidden':
      return `${sentence}: forbidden (403). It takes the permission "list" on ${listed(resources)}${where || ', cluster-wide'}.`;
    case 'not-served':
      return `${sentence}: the cluster doesn't know that kind (404).`;
    default:
      return `${sentence}: ${detail}`;
  }
}

/** One line for each reason and set of resources, so that a role with no rights reads as one line, not fifteen. */
function gapLines(listings: readonly Listing[]): string[] {
  const places = [...groupBy(listings, ({ gap, namespace }) => JSON.stringify([gap, namespace])).values()];
  const alike = groupBy(places, (group) =>
    JSON.stringify([group[0].gap, group[0].namespace === null, group.map(({ resource }) => resource)]),
  );
  return [...alike.values()].flatMap((same) => {
    const [first] = same;
    const namespaces = same.flatMap(([{ namespace }]) => namespace ?? []);
    const where = namespaces.length > 0 ? ` in ${listed(namespaces)}` : '';
    return first[0].gap
      ? sayGap(
          first.map(({ resource }) => resource),
          where,
          first[0].gap,
        )
      : [];
  });
}

export function notCheckedIn(snapshot: WorkloadSnapshot, target: Target): string[] {
  // Nominations are events, and a role that can't list one can't list the other.
  const refused = ({ resource, namespace, reason }: Listing): boolean =>
    reason !== undefined && !sawAll(snapshot, resource, namespace);
  const lines = gapLines(snapshot.listings.filter((listing) => !refused(listing)));
  const helmNamespace = helmNamespaceOf(target);
  if (helmNamespace && !snapshot.listings.some(({ resource }) => resource === 'secrets')) {
    lines.push(
      `Helm releases: the check is off. Turn it on with dashboard.diagnosis.helm: true; it takes the permission "list" on secrets in ${helmNamespace}, and asks for metadata only.`,
    );
  }
  if (hasRunnerSets(target))
    lines.push("The runners' hook ConfigMaps: they aren't read, so an edit to one can't be seen.");
  if (!target.catalogued) {
    lines.push(
      `Any namespace not named after it: ${target.module} isn't a module that we know. Say where it lives under dashboard.modules.`,
    );
  }
  return lines;
}
