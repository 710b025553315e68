import { type Component, componentsOf } from '@/lib/core/catalogue/components';
import { remember } from '@/lib/core/collections/remember';
import type { FleetFacts } from '@/lib/core/fleet/finding-rule';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { PENDING, unknown } from '@/lib/core/git/answer';
import type { Repository } from '@/lib/core/git/repository';
import type { RunningVersion } from '@/lib/core/live-state/summary';
import type { Seconds } from '@/lib/core/time/time';
import { declaredVersion } from './declared';
import type { VersionRow } from './version-row';

/**
 * What ran at a moment; a component is listed once for each version that its objects have. Null when the cluster's
 * workloads weren't read.
 */
type RunningVersions = (
  cluster: ClusterState,
  moment: { asOf: Seconds; past: boolean },
) => readonly RunningVersion[] | null;

export interface VersionSources {
  repository: Pick<Repository, 'facts' | 'status'>;
  /** Those that the configuration adds. */
  components: () => readonly Component[];
  running: RunningVersions;
}

/** Each cell's components, as declared and as running. It never waits for git. */
export class FleetVersions {
  private readonly byModule = new WeakMap<readonly Component[], Map<string, Component[]>>();

  constructor(
    private readonly sources: VersionSources,
    private readonly wanted?: string,
  ) {}

  /** The same for one component, at a fraction of the cost. */
  only(component: string): FleetVersions {
    return new FleetVersions(this.sources, component);
  }

  /** In the order of the cluster's cells. */
  of(cluster: ClusterState, moment: Pick<FleetFacts, 'asOf' | 'past' | 'runnerImages'>): VersionRow[] {
    const { repository, components } = this.sources;
    const { facts } = repository;
    const lock = moment.runnerImages(cluster.id);
    const running = this.sources.running(cluster, moment);
    const configured = components();
    const byModule = remember(this.byModule, configured, () => new Map<string, Component[]>());
    const partsOf = (module: string): Component[] =>
      componentsOf(module, configured).filter(({ name }) => name === (this.wanted ?? name));
    const cells = cluster.cells.filter(
      ({ module, state }) => state !== 'removed' && remember(byModule, module, partsOf).length > 0,
    );
    return cells.flatMap(({ module, state, good, why }) =>
      remember(byModule, module, partsOf).map((component): VersionRow => {
        const declared =
          good && state !== 'unknown'
            ? repository.status.state === 'opening'
              ? PENDING
              : declaredVersion(component, { cluster: cluster.spec, attempt: good, lock, facts })
            : unknown(why ?? 'No completed deploy is on record.');
        const seen = running?.filter((one) => one.module === module && one.component === component.name) ?? [];
        return {
          cluster: cluster.id,
          module,
          component: component.name,
          label: component.label,
          declared: declared.state === 'known' ? declared.value : null,
          why: declared.state === 'unknown' ? declared.why : null,
          pending: declared.state === 'pending',
          running: [...new Set(seen.map(({ version }) => version))].sort(),
          deploying: state === 'running',
        };
      }),
    );
  }
}
