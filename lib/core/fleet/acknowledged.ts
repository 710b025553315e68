import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { Run } from '@/lib/core/audit-log/run';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { Evidence } from '@/lib/core/evidence/evidence';
import type { Seconds } from '@/lib/core/time/time';
import type { Acknowledgement } from './acknowledgement';
import type { ClusterState, Failure, Finding, InFlight } from './fleet';

/** A problem as it stood when it was acknowledged. Anything beyond that is news. */
export type SeenProblem =
  | { kind: 'failure'; runId: string }
  | { kind: 'stale'; runId: string; lastActivityAt: Seconds }
  | { kind: 'finding'; finding: Pick<Finding, 'kind' | 'at' | 'modules' | 'message'> };

/** It holds from when it was made until it was undone. */
export type KeptAcknowledgement = Evidence<Omit<Acknowledgement, 'at'> & { problem: SeenProblem }>;

/** Under any of the cluster's names. */
export type AcknowledgementsOf = (cluster: ClusterSpec) => readonly KeptAcknowledgement[];

export type Problem = Failure | InFlight | Finding;

export function acknowledgementOf({ from, fact: { by, signedIn, note } }: KeptAcknowledgement): Acknowledgement {
  return { by, signedIn, note, at: from };
}

/** What may be acknowledged. A deploy that is running is no problem, and a finding with no card already recedes. */
export function problemsOf({ failures, inFlight, findings }: ClusterState): Problem[] {
  return [
    ...failures,
    ...inFlight.filter(({ state }) => state === 'stale'),
    ...findings.filter(({ urgent }) => urgent),
  ];
}

/** By its run's id, or its kind of finding. */
export function subjectOfProblem(problem: Problem): string {
  return 'run' in problem ? problem.run.id : problem.kind;
}

export function problemOfRun({ id }: Run, cluster: ClusterState | null): Problem | null {
  return (cluster && problemsOf(cluster).find((problem) => subjectOfProblem(problem) === id)) ?? null;
}

export function asSeen(problem: Problem): SeenProblem {
  if (!('run' in problem)) {
    const { kind, at, modules, message } = problem;
    return { kind: 'finding', finding: { kind, at, modules, message } };
  }
  const { id: runId, lastActivityAt } = problem.run;
  return 'state' in problem ? { kind: 'stale', runId, lastActivityAt } : { kind: 'failure', runId };
}

/** Whether the problem is still no more than what was acknowledged. */
export function covers(
  { from, fact: { problem: seen } }: KeptAcknowledgement,
  problem: Problem,
  history: DeployHistory,
): boolean {
  const now = asSeen(problem);
  if (seen.kind === 'finding' || now.kind === 'finding') {
    if (seen.kind !== 'finding' || now.kind !== 'finding') return false;
    const [was, is] = [seen.finding, now.finding];
    if (was.kind !== is.kind || is.modules.some((module) => !was.modules.includes(module))) return false;
    if (was.at !== null && is.at !== null) return is.at <= was.at;
    // With no time to go by, it may have ended and begun again with any deploy.
    return is.message.startsWith(was.message) && (history.index.runs.at(-1)?.startedAt ?? 0) <= from;
  }
  if (seen.kind !== now.kind || history.runByAnyId(seen.runId)?.id !== now.runId) return false;
  return seen.kind !== 'stale' || now.kind !== 'stale' || now.lastActivityAt <= seen.lastActivityAt;
}

/** Marks the cluster's problems that `inForce` covers. Nothing is taken away. */
export function withAcknowledged(
  cluster: ClusterState,
  inForce: readonly KeptAcknowledgement[],
  history: DeployHistory,
): ClusterState {
  if (!inForce.length) return cluster;
  const open = new Set(problemsOf(cluster));
  const marked = <Item extends Problem>(problem: Item): Item => {
    const kept = open.has(problem) && inForce.findLast((one) => covers(one, problem, history));
    return kept ? { ...problem, acknowledged: acknowledgementOf(kept) } : problem;
  };
  const { failures, inFlight, findings } = cluster;
  return { ...cluster, failures: failures.map(marked), inFlight: inFlight.map(marked), findings: findings.map(marked) };
}

/** The cluster as a headline tells of it. */
export function withoutAcknowledged(cluster: ClusterState): ClusterState {
  const isNew = ({ acknowledged }: Problem): boolean => !acknowledged;
  const { failures, inFlight, findings } = cluster;
  return {
    ...cluster,
    failures: failures.filter(isNew),
    inFlight: inFlight.filter(isNew),
    findings: findings.filter(isNew),
  };
}

export function countAcknowledged(clusters: readonly ClusterState[]): number {
  return clusters.flatMap(problemsOf).filter(({ acknowledged }) => acknowledged).length;
}
