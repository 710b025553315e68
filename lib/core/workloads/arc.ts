import type { Listener, Pod, RunnerSet } from './objects';

export const RUNNERS_NAMESPACE = 'arc-runners';
export const CONTROLLER_NAMESPACE = 'arc-systems';
export const SCALE_SET_LABEL = 'actions.github.com/scale-set-name';
const COMPONENT_LABEL = 'app.kubernetes.io/component';

/** What the runner controller made a pod for, if it made it. */
export function arcRoleOf(pod: Pod): 'listener' | 'runner' | 'job' | 'placeholder' | null {
  if (!pod.namespace.startsWith('arc-')) return null;
  if ([pod.name, pod.priorityClass, ...pod.labels.keys(), ...pod.labels.values()].some(isPlaceholder)) {
    return 'placeholder';
  }
  const component = pod.labels.get(COMPONENT_LABEL);
  const kind = pod.owner?.kind;
  if (kind === 'AutoscalingListener' || component === 'runner-scale-set-listener' || pod.name.endsWith('-listener')) {
    return 'listener';
  }
  if (pod.labels.has('runner-pod') || pod.name.endsWith('-workflow')) return 'job';
  const named = !kind && /-runner-[a-z\d]+$/.test(pod.name);
  return kind === 'EphemeralRunner' || component === 'runner' || named ? 'runner' : null;
}

function isPlaceholder(text: string): boolean {
  return text.includes('placeholder');
}

export function listensFor(
  { runnerSet }: Pick<Listener, 'runnerSet'>,
  { namespace, name }: Pick<RunnerSet, 'namespace' | 'name'>,
): boolean {
  return runnerSet.namespace === namespace && runnerSet.name === name;
}
