import { subjectOf } from '@/lib/core/audit-log/run';
import { failureTitle } from '@/lib/core/ci/run-words';
import type { AcknowledgedNote } from '@/lib/core/document/cards';
import { type Problem, problemsOf, subjectOfProblem } from '@/lib/core/fleet/acknowledged';
import { acknowledgedBy, type Acknowledgement } from '@/lib/core/fleet/acknowledgement';
import { findingPredicate } from '@/lib/core/fleet/finding-kinds';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { clusterPath, runPath, withQuery } from '@/lib/core/pages/links';
import { formatShortUtc, isoTime, type Seconds } from '@/lib/core/time/time';

const MOST_NOTES = 50;

/** Where a POST acknowledges it; null where nobody may. */
export function acknowledgeUrl(cluster: string, problem: Problem, moment: FleetMoment): string | null {
  if (!moment.canAcknowledge) return null;
  const path = `/api/v1${clusterPath(cluster)}/acknowledgements/${subjectOfProblem(problem)}`;
  return withQuery(path, { seen: 'kind' in problem && problem.at !== null ? isoTime(problem.at) : null });
}

function titleOf(cluster: string, problem: Problem): string {
  if ('kind' in problem) return `${cluster} ${findingPredicate(problem.kind)}`;
  return 'state' in problem ? `A stale deploy on ${cluster} (${subjectOf(problem.run)})` : failureTitle(problem.run);
}

export function acknowledgedWords(acknowledged: Acknowledgement, asOf: Seconds): string {
  const { at, note } = acknowledged;
  return `Acknowledged by ${acknowledgedBy(acknowledged)} at ${formatShortUtc(at, asOf)}${note ? `: ${note}` : '.'}`;
}

/** The newest first. */
export function acknowledgedNotes(clusters: readonly ClusterState[], moment: FleetMoment): AcknowledgedNote[] {
  return clusters
    .flatMap((cluster) =>
      problemsOf(cluster).flatMap((problem) =>
        problem.acknowledged ? { id: cluster.id, problem, ...problem.acknowledged } : [],
      ),
    )
    .sort((a, b) => b.at - a.at)
    .slice(0, MOST_NOTES)
    .map(({ id, problem, ...acknowledged }) => {
      const runId = 'kind' in problem ? problem.runId : problem.run.id;
      return {
        title: titleOf(id, problem),
        href: runId ? runPath(runId) : clusterPath(id),
        words: acknowledgedWords(acknowledged, moment.asOf),
        undoUrl: acknowledgeUrl(id, problem, moment),
      };
    });
}
