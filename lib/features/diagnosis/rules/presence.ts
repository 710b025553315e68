import { BASE } from '@/lib/core/audit-log/event';
import { counted, listed } from '@/lib/core/text/words';
import { type Cause, cause } from '@/lib/core/workloads/diagnosis';
import type { Revision } from '@/lib/core/workloads/objects';
import { isNamedAfter } from '@/lib/core/workloads/ownership';
import { hasRunnerSets } from '@/lib/core/workloads/plan';
import { sawAll, type WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import { HARBOR_NAMESPACE, helmNamespaceOf, type Target } from '@/lib/core/workloads/target';
import type { Findings } from './findings';
import { isHarborMissing } from './harbor';
import { isNotAwaited } from './waits';

const WORKLOADS = ['deployments.apps', 'daemonsets.apps', 'statefulsets.apps'];
const RUNNER_SETS = ['autoscalingrunnersets.actions.github.com'];

/** Helm calls a release deployed whatever has become of its objects since. */
export function missingCause(releases: Revision[], snapshot: WorkloadSnapshot, target: Target): Cause | null {
  const namespace = helmNamespaceOf(target);
  const runners = hasRunnerSets(target);
  if (!(runners ? RUNNER_SETS : WORKLOADS).every((resource) => sawAll(snapshot, resource, namespace))) return null;
  const isThere = (release: string): boolean =>
    runners
      ? snapshot.runnerSets.some((set) => set.release === release)
      : snapshot.workloads.some((each) => each.release === release || isNamedAfter(each.name, release));
  const empty = releases
    .filter(({ release, status }) => status === 'deployed' && !release.endsWith('-crd') && !isThere(release))
    .map(({ release }) => release);
  if (empty.length === 0) return null;
  const [subject, has] =
    empty.length === 1
      ? [`The helm release ${empty[0]} is`, 'has']
      : [`${counted(empty.length, 'helm release')} are`, 'have'];
  return cause({
    kind: 'missing',
    object: `release/${empty[0]}`,
    namespace,
    summary: `${subject} deployed, but ${has} no ${runners ? 'runner set' : 'workload'}.`,
    count: empty.length,
    evidence: empty.length > 1 ? [`${listed(empty, 4)}.`] : [],
    advice: runners
      ? "ARC's controller deletes runner sets whose chart is of another minor version. Check that the two match, then deploy with force."
      : 'An ordinary deploy sees no difference and skips the upgrade: deploy with force.',
  });
}

/** Why nothing shows that the module works, though nothing is wrong either. Null when something does. */
export function lackOfProof(own: Findings, snapshot: WorkloadSnapshot, target: Target): string | null {
  const { module, facts } = target;
  if (hasRunnerSets(target) && own.runnerSets.length === 0) return `No runner set of ${module} was found.`;
  if (module === BASE && isHarborMissing(snapshot)) return `Nothing of Harbor was found in ${HARBOR_NAMESPACE}.`;
  if (own.runnerSets.length + own.pools.length + own.jobs.length + own.cronJobs.length > 0) return null;
  // Beside a chart, what the deploy doesn't wait for is an extra, and runs without it.
  const isMain = ({ name }: { name: string }): boolean => facts.helm.length === 0 || !isNotAwaited(target, name);
  const workloads = own.workloads.filter(isMain);
  if (workloads.some(({ kind, desired }) => kind === 'DaemonSet' || desired > 0)) return null;
  if (workloads.length > 0) {
    const names = listed(
      workloads.map(({ name }) => name),
      3,
    );
    return `${names} ${workloads.length === 1 ? 'is' : 'are'} scaled to zero, so nothing shows that ${module} works.`;
  }
  if (own.pods.some((pod) => isMain(pod) && pod.phase !== 'Failed')) return null;
  const where = facts.namespaces.length > 0 ? `in ${listed(facts.namespaces)}` : 'in the cluster';
  return `${own.workloads.length > 0 ? 'No workload of the chart' : 'Nothing'} of ${module} was found ${where}.`;
}
