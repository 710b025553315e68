import type { Gap } from '@/lib/core/audit-log/gaps';
import { type Attempt, timeOf } from '@/lib/core/audit-log/run';
import { groupBy } from '@/lib/core/collections/lists';
import { remember } from '@/lib/core/collections/remember';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isSameCommit, stemOf } from '@/lib/core/git/commit';
import type { Seconds } from '@/lib/core/time/time';

/** What staging had completed by one moment. An audit asks it the same few things for every prod cluster. */
export class StagingHistory {
  private static readonly kept = new WeakMap<FleetMoment, StagingHistory>();
  readonly clusters: string[];
  private readonly completions = new Map<string, Map<string, Attempt[]>>();
  private readonly gaps = new Map<string, Gap[]>();

  private constructor(private readonly moment: FleetMoment) {
    this.clusters = moment.matching({ environment: 'staging' }).map(({ memory }) => memory.spec.id);
  }

  static at(moment: FleetMoment): StagingHistory {
    return remember(this.kept, moment, () => new StagingHistory(moment));
  }

  attempts(cluster: string, module: string): readonly Attempt[] {
    return this.moment.history(cluster)?.recorded(module) ?? [];
  }

  /** When a module first completed at a commit, on any staging cluster; Infinity if it never did. */
  firstCompleted(module: string, commit: string): Seconds {
    const byStem = remember(this.completions, module, () =>
      groupBy(
        this.clusters.flatMap((id) => this.attempts(id, module)),
        (attempt) => stemOf(attempt.commit),
      ),
    );
    const isIt = (attempt: Attempt): boolean => attempt.status === 'completed' && isSameCommit(attempt.commit, commit);
    return Math.min(...(byStem.get(stemOf(commit)) ?? []).filter(isIt).map(timeOf));
  }

  gapsOn(cluster: string): Gap[] {
    return remember(this.gaps, cluster, () => this.moment.gaps({ cluster }));
  }
}
