import type { FieldManager, Installed } from '@/lib/core/workloads/objects';
import { overridesMaxRunners } from './hand-edits';
import type { KeptListener, KeptRunnerSet, KeptWorkload } from './objects';

export const CONTROLLER_CHART = 'gha-rs-controller';

interface RunnerDrain {
  /** The names of the sets that are drained: all of them, or else those that were patched to 0. */
  drained: string[];
  /** How many sets the cluster has. */
  total: number;
  /** The writes that put sets at 0, newest first. Empty where helm did it all. */
  patches: FieldManager[];
}

/** Helm keeps some sets at 0, such as those whose instances the region lacks. That is a drain only if it is all. */
export function drainOf(
  runnerSets: readonly Pick<KeptRunnerSet, 'name' | 'maxRunners' | 'deletingSince' | 'managers'>[],
): RunnerDrain | null {
  const standing = runnerSets.filter(({ deletingSince }) => deletingSince === null);
  const atZero = standing.filter(({ maxRunners }) => maxRunners === 0);
  const patched = atZero.filter(({ managers }) => managers.some(overridesMaxRunners));
  const drained = (atZero.length === standing.length ? atZero : patched).map(({ name }) => name).sort();
  if (drained.length === 0) return null;
  const patches = patched.flatMap(({ managers }) => managers.filter(overridesMaxRunners));
  return { drained, total: standing.length, patches: patches.sort((a, b) => (b.at ?? 0) - (a.at ?? 0)) };
}

export function isArcController({ name, chart }: Pick<Installed, 'name' | 'chart'>): boolean {
  return name.endsWith(CONTROLLER_CHART) || (chart?.startsWith(`${CONTROLLER_CHART}-`) ?? false);
}

export interface StaleListeners {
  controller: KeptWorkload;
  /** The controller's. */
  image: string;
  stale: KeptListener[];
}

/** The controller gives its own image to the listeners that it makes, and leaves the others as they are. */
export function staleListenersOf(objects: {
  workloads: readonly KeptWorkload[];
  listeners: readonly KeptListener[];
}): StaleListeners | null {
  const controller = objects.workloads.find((each) => isArcController(each) && each.deletingSince === null);
  const image = (controller?.images.find(({ container }) => container === 'manager') ?? controller?.images[0])?.image;
  if (!controller || !image) return null;
  const stale = objects.listeners.filter((each) => !each.deleting && each.image !== '' && each.image !== image);
  return stale.length > 0 ? { controller, image, stale } : null;
}
