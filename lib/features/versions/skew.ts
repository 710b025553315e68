import { timeOf } from '@/lib/core/audit-log/run';
import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import { groupBy } from '@/lib/core/collections/lists';
import type { FindingRule, FleetFacts } from '@/lib/core/fleet/finding-rule';
import type { ClusterState, Finding } from '@/lib/core/fleet/fleet';
import { stepsAhead } from '@/lib/core/fleet/on-its-way';
import { isSameCommit } from '@/lib/core/git/commit';
import { listed } from '@/lib/core/text/words';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { disagreement, isKnown, type VersionRow } from '@/lib/core/versions/version-row';

interface Skew {
  /** A runner module's chart. */
  row: VersionRow;
  of: 'declared' | 'running';
  runners: string;
  controller: string;
}

const ARC_CHART = 'arc';

/** The runner modules whose ARC chart isn't their controller's. `passing`: a deploy is on its way to either. */
export function skewsOf(
  cluster: ClusterState,
  fleet: Pick<FleetFacts, 'modules'>,
  rows: readonly VersionRow[],
): { lasting: Skew[]; passing: boolean } {
  const charts = rows.filter(({ component }) => component === ARC_CHART);
  const controller = charts.find(({ module }) => module === ARC_CONTROLLER);
  const all = charts.flatMap((row) => {
    const found = controller && disagreement(row, controller);
    return found ? [{ row, of: found.of, runners: found.a, controller: found.b }] : [];
  });
  const ahead = cluster.inFlight.flatMap((flight) => stepsAhead(flight, fleet.modules(cluster.id)));
  const lasting = ahead.includes(ARC_CONTROLLER) ? [] : all.filter(({ row }) => !ahead.includes(row.module));
  return { lasting, passing: lasting.length < all.length };
}

function findingOf(cluster: ClusterState, skews: Skew[]): Finding {
  const modulesOf = (some: Skew[]): string[] => some.map(({ row }) => row.module);
  const sentences = [...groupBy(skews, ({ of, runners }) => `${of} ${runners}`).values()].map((alike) => {
    const [{ of, controller, runners }] = alike;
    return of === 'declared'
      ? `ARC's controller was deployed with chart ${controller}, and ${listed(modulesOf(alike))} with ${runners}.`
      : `ARC's controller runs chart ${controller}, and the runner sets of ${listed(modulesOf(alike))} run ${runners}.`;
  });
  const involved = [ARC_CONTROLLER, ...modulesOf(skews)];
  const newest = cluster.cells
    .flatMap(({ module, good }) => (good && involved.includes(module) ? [good] : []))
    .sort((a, b) => timeOf(b) - timeOf(a))[0];
  const cause = skews.some(({ of }) => of === 'declared') ? newest : undefined;
  return {
    kind: 'version-skew',
    cluster: cluster.id,
    message: `${sentences.join(' ')} They must match: deploy them from one commit.`,
    urgent: true,
    modules: modulesOf(skews),
    at: cause ? timeOf(cause) : null,
    runId: cause?.runId ?? null,
    remedies: [{ kind: 'match-charts', modules: modulesOf(skews), force: skews.some(({ of }) => of === 'running') }],
  };
}

/** The modules of a standing skew that can't be compared as they were when it was found. */
function stillUnseen(standing: Finding, { cells }: ClusterState, charts: readonly VersionRow[]): string[] {
  // Only a skew of declared versions has a deploy behind it.
  const wasDeclared = standing.runId !== null;
  const isRead = (name: string): boolean =>
    charts.every(({ module, declared, running }) => module !== name || (wasDeclared ? declared : running[0]));
  const commitOf = (name: string): string => cells.find(({ module }) => module === name)?.good?.commit ?? 'unknown';
  const isFromOneCommit = (module: string): boolean => isSameCommit(commitOf(module), commitOf(ARC_CONTROLLER));
  return standing.modules.filter(
    (module) => !(isRead(module) && isRead(ARC_CONTROLLER)) && !(wasDeclared && isFromOneCommit(module)),
  );
}

/** ARC's controller and its runner sets must have one chart version, as declared and as running. */
export function versionSkewRule(versions: FleetVersions): FindingRule {
  const arc = versions.only(ARC_CHART);
  return {
    kind: 'version-skew',
    witness: 'git',
    check(cluster, fleet) {
      const charts = arc.of(cluster, fleet);
      const { lasting, passing } = skewsOf(cluster, fleet, charts);
      const standing = fleet.standing(cluster, 'version-skew');
      const notSeen = standing ? stillUnseen(standing, cluster, charts) : [];
      if (lasting.length) return { finding: findingOf(cluster, lasting), notSeen };
      const cannotTell = passing || charts.some(({ pending }) => pending) || (!standing && !charts.some(isKnown));
      return { finding: null, notSeen: cannotTell ? 'all' : notSeen };
    },
  };
}
