import type { Finding } from '@/lib/core/fleet/fleet';
import { drainOf, staleListenersOf } from '@/lib/core/live-state/arc-findings';
import { handEditsOf, toolOf } from '@/lib/core/live-state/hand-edits';
import { counted, listed } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import { listensFor, RUNNERS_NAMESPACE } from '@/lib/core/workloads/arc';
import { type Cause, cause, type CauseKind, type Diagnosis } from '@/lib/core/workloads/diagnosis';
import { hasRunnerSets } from '@/lib/core/workloads/plan';
import type { WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import type { Target } from '@/lib/core/workloads/target';
import type { Findings } from './findings';

/** With only these, a module works, but it isn't what was deployed. */
export const DEPARTURES: CauseKind[] = ['drained', 'stale-listeners', 'changed-by-hand', 'version-skew'];

function drainCause({ runnerSets }: WorkloadSnapshot, target: Target): Cause | null {
  const drain = hasRunnerSets(target) && drainOf(runnerSets);
  if (!drain) return null;
  const { drained, total } = drain;
  return cause({
    kind: 'drained',
    object: `AutoscalingRunnerSet/${drained[0]}`,
    namespace: RUNNERS_NAMESPACE,
    summary:
      drained.length === total
        ? 'The cluster is drained: every runner set has maxRunners 0, so it takes no jobs.'
        : `The cluster is partly drained: maxRunners was patched to 0 in ${listed(drained, 3)}.`,
    count: drained.length,
    advice: 'Find out why it was drained before you resume it. A deploy does not end a drain.',
    remedy: { kind: 'resume' },
  });
}

function staleListenersCause(own: Findings, snapshot: WorkloadSnapshot, target: Target): Cause | null {
  const found = staleListenersOf(snapshot);
  if (!found || target.attempt?.status === 'running') return null;
  const { controller, image } = found;
  const isOwnController = own.workloads.some(({ name }) => name === controller.name);
  const stale = found.stale.filter((each) => isOwnController || own.runnerSets.some((set) => listensFor(each, set)));
  const [first] = stale;
  if (!first) return null;
  return cause({
    kind: 'stale-listeners',
    object: `AutoscalingListener/${first.name}`,
    namespace: controller.namespace,
    summary: `${counted(stale.length, 'listener runs', 'listeners run')} another image than the controller.`,
    count: stale.length,
    evidence: [
      `The controller runs ${image}.`,
      `They run ${listed([...new Set(stale.map((each) => each.image))], 2)}.`,
    ],
    advice: "A deploy doesn't restart listeners unless it is asked to.",
    remedy: { kind: 'restart-listeners', force: false },
  });
}

function handEditCauses({ workloads, runnerSets, pools }: Findings, { cluster, module }: Target): Cause[] {
  return [...workloads, ...runnerSets, ...pools].flatMap((object) => {
    const edits = handEditsOf(object, cluster);
    if (edits.length === 0) return [];
    return cause({
      kind: 'changed-by-hand',
      object: `${object.kind}/${object.name}`,
      namespace: object.namespace || null,
      summary: `${object.kind} ${object.name} was changed by hand.`,
      evidence: edits.map(
        (edit) =>
          `${toolOf(edit)} set ${listed(edit.specFields, 3)}${edit.at === null ? '' : ` at ${formatUtc(edit.at)}`}.`,
      ),
      advice: 'Commit the change if it is wanted, or undo it: an ordinary deploy may leave it in place.',
      // Even a forced deploy leaves an edit to a runner set.
      remedy: runnerSets.includes(object as never) ? undefined : { kind: 'redeploy', module, force: true },
    });
  });
}

/** Where what runs has departed from what was deployed. */
export function departuresIn(own: Findings, snapshot: WorkloadSnapshot, target: Target): (Cause | null)[] {
  return [drainCause(snapshot, target), staleListenersCause(own, snapshot, target), ...handEditCauses(own, target)];
}

/** Adds what one look can't tell, since it takes the cluster's history or the repository. */
export function withKnownDepartures(diagnosis: Diagnosis, findings: readonly Finding[]): Diagnosis {
  const { module, causes, verdict } = diagnosis;
  const more = findings.flatMap(({ kind, modules, message }) => {
    const isNews = modules.includes(module) && !causes.some((found) => found.kind === kind);
    if (!isNews || (kind !== 'version-skew' && kind !== 'changed-by-hand')) return [];
    return cause({ kind, object: module, namespace: null, summary: message });
  });
  const [first] = more;
  if (!first || diagnosis.takenAt === null) return diagnosis;
  const all = { ...diagnosis, causes: [...causes, ...more] };
  return causes.length > 0 || verdict === 'under-way' ? all : { ...all, verdict: 'altered', headline: first.summary };
}
