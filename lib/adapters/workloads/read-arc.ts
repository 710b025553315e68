import { z } from 'zod';
import type { Listener, RunnerSet } from '@/lib/core/workloads/objects';
import { count, metadata, namedBy, text } from './fields';
import { imagesIn, installedBy, installedMetadata, podTemplate } from './read-installed';

const rawRunnerSet = z.object({
  metadata: installedMetadata,
  spec: z.object({ maxRunners: z.number().nullable().default(null), template: podTemplate }).prefault({} as never),
  status: z.object({ phase: text }).optional(),
});

export function readRunnerSet(raw: unknown): RunnerSet {
  const { metadata, spec, status } = rawRunnerSet.parse(raw);
  return {
    ...installedBy(metadata),
    kind: 'AutoscalingRunnerSet',
    images: imagesIn(spec.template),
    maxRunners: spec.maxRunners,
    scaleSetId: Number(metadata.annotations?.['runner-scale-set-id']) || null,
    outdated: status?.phase === 'Outdated',
  };
}

const rawListener = z.object({
  metadata,
  spec: z.object({
    autoscalingRunnerSetName: text,
    autoscalingRunnerSetNamespace: text,
    runnerScaleSetId: count,
    image: text,
  }),
});

export function readListener(raw: unknown): Listener {
  const { metadata, spec } = rawListener.parse(raw);
  return {
    ...namedBy(metadata),
    kind: 'AutoscalingListener',
    createdAt: metadata.creationTimestamp,
    deleting: metadata.deletionTimestamp !== null,
    runnerSet: { namespace: spec.autoscalingRunnerSetNamespace, name: spec.autoscalingRunnerSetName },
    scaleSetId: spec.runnerScaleSetId || null,
    image: spec.image,
  };
}
