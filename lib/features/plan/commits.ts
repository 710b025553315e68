import { latestChecks } from '@/lib/core/ci/outcomes';
import { groupBy } from '@/lib/core/collections/lists';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { tracerOf } from '@/lib/core/git/fix-tracer';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { ClusterPlan } from '@/lib/core/plan/plan';
import { type StagingRecord, StagingTracer, worstOf } from './staging-record';

/** A commit that a plan would ship, with what staging has seen of it. */
export interface PlannedCommit {
  info: CommitInfo;
  /** Where it would change something. */
  modules: string[];
  clusters: string[];
  /** A later commit undoes it. */
  reverted: boolean;
  /** The worst of its modules. `modules` are those in that state, and `unstaged` those whose change staging can't run. */
  staging: StagingRecord & { modules: string[]; unstaged: string[] };
}

export const isHighRisk = ({ info }: PlannedCommit): boolean => /^\W*(high|critical)/i.test(info.risk ?? '');

/** All or part of its change has not run on staging. */
export function isUntried({ reverted, staging }: PlannedCommit): boolean {
  return !reverted && (staging.state === 'never' || staging.unstaged.length > 0);
}

function plannedCommit(
  facts: GitFacts,
  moment: FleetMoment,
  tip: string,
  info: CommitInfo,
  places: { cluster: string; module: string }[],
): PlannedCommit {
  const tracer = tracerOf(facts, info.sha);
  const staging = tracer.state === 'known' ? new StagingTracer(facts, moment, tracer.value, info.committedAt) : null;
  const unknown: StagingRecord = { state: 'unknown', soak: null };
  const records = places.map(({ cluster, module }) => ({ module, ...(staging?.recordOf(cluster, module) ?? unknown) }));
  const { state, soak } = worstOf(records) ?? unknown;
  const modulesIn = (wanted?: StagingRecord['state']): string[] => [
    ...new Set(records.filter((one) => !wanted || one.state === wanted).map(({ module }) => module)),
  ];
  const reverted = places.every(({ cluster, module }) => {
    const atTip = tracer.state === 'known' ? tracer.value.presence(cluster, module, tip) : tracer;
    return atTip.state === 'known' && atTip.value === 'reverted';
  });
  return {
    info,
    modules: modulesIn(),
    clusters: [...new Set(places.map(({ cluster }) => cluster))],
    reverted,
    staging: { state, soak, modules: modulesIn(state), unstaged: modulesIn('no-staging') },
  };
}

/** Newest first. */
export function plannedCommits(
  facts: GitFacts,
  moment: FleetMoment,
  tip: string,
  clusters: ClusterPlan[],
): PlannedCommit[] {
  const stops = clusters.flatMap(({ state, modules }) =>
    modules.flatMap(({ module, ships }) => ships.map((info) => ({ cluster: state.id, module, info }))),
  );
  const generationOf = ({ info }: PlannedCommit): number => facts.graph.get(info.sha)?.generation ?? 0;
  return [...groupBy(stops, ({ info }) => info).entries()]
    .map(([info, places]) => plannedCommit(facts, moment, tip, info, places))
    .sort((a, b) => generationOf(b) - generationOf(a));
}

/** Whether the tests of some staging cluster's newest deploy all passed, with these modules as `tip` has them. */
export function passedOnStaging(facts: GitFacts, moment: FleetMoment, tip: string, modules: string[]): boolean {
  return moment.fleet().clusters.some(({ id, environment }) => {
    const job = environment === 'staging' ? moment.jobs(id)?.findLast(({ kind }) => kind === 'deploy') : undefined;
    if (job?.kind !== 'deploy') return false;
    const checks = latestChecks(job);
    const isAsTip = (module: string): boolean =>
      ['same', 'equivalent'].includes(facts.drift(id, module, job.commit, tip)?.drift ?? '');
    return checks.length > 0 && checks.every(({ conclusion }) => conclusion === 'success') && modules.every(isAsTip);
  });
}
