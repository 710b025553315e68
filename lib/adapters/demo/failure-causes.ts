export type DemoCause =
  'unschedulable' | 'crash-loop' | 'out-of-memory' | 'image-pull' | 'slow-rollout' | 'helm-failed' | 'helm-pending';

/** In the demo only these steps ever fail, and each always for the same reason. */
export const FAILURE_CAUSES: ReadonlyMap<string, DemoCause> = new Map([
  ['base', 'helm-pending'],
  ['karpenter', 'crash-loop'],
  ['arc', 'image-pull'],
  ['arc-runners', 'out-of-memory'],
  ['keda', 'helm-failed'],
  ['monitoring', 'unschedulable'],
  ['logging', 'slow-rollout'],
]);
