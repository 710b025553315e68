import type { V1CronJob, V1DaemonSet, V1Deployment, V1Job, V1StatefulSet } from '@kubernetes/client-node';
import { z } from 'zod';
import { type CronJob, type Job, lastWriteTo, type Workload } from '@/lib/core/workloads/objects';
import { partOf } from './api-model';
import { conditions, count, listOf, metadata, namedBy, ownerIn, text, time } from './fields';
import { imagesIn, installedBy, installedMetadata, podTemplate } from './read-installed';
import { scrub } from './scrub';

const amount = z.union([z.number(), z.string()]).optional();
const pace = z.object({ maxUnavailable: amount, maxSurge: amount });
const strategy = z.object({ type: text, rollingUpdate: pace.optional() }).optional();
const updateStrategy = z.object({ type: text, rollingUpdate: pace.extend({ partition: count }).optional() }).optional();

const rawWorkload = partOf<V1Deployment & V1DaemonSet & V1StatefulSet>()(
  z.object({
    metadata: installedMetadata,
    spec: z.object({
      replicas: z.number().default(1),
      paused: z.boolean().default(false),
      progressDeadlineSeconds: z.number().optional(),
      strategy,
      updateStrategy,
      template: podTemplate,
    }),
    status: z
      .object({
        observedGeneration: count,
        conditions,
        replicas: count,
        updatedReplicas: count,
        availableReplicas: z.number().optional(),
        readyReplicas: count,
        desiredNumberScheduled: count,
        currentNumberScheduled: count,
        updatedNumberScheduled: count,
        numberAvailable: count,
      })
      .prefault({} as never),
  }),
);

/** `2` or `25%` */
function podsIn(value: z.output<typeof amount>, desired: number, round: (pods: number) => number): number {
  return typeof value === 'string' ? round((desired * (parseInt(value) || 0)) / 100) : (value ?? 0);
}

export function readWorkload(kind: Workload['kind'], raw: unknown): Workload {
  const { metadata, spec, status } = rawWorkload.parse(raw);
  const daemon = kind === 'DaemonSet';
  const desired = daemon ? status.desiredNumberScheduled : spec.replicas;
  const { type, rollingUpdate } = spec.strategy ?? spec.updateStrategy ?? {};
  const unavailable = podsIn(rollingUpdate?.maxUnavailable, desired, daemon ? Math.ceil : Math.floor);
  const refusal = status.conditions.find((each) => each.type === 'ReplicaFailure' && each.status === 'True');
  const short = status.conditions.find((each) => each.type === 'Available' && each.status === 'False');
  // A StatefulSet always states the count, even at 0, unless its controller predates the field.
  const assumedAvailable = kind === 'StatefulSet' ? status.readyReplicas : 0;
  const installed = installedBy(metadata);
  return {
    ...installed,
    kind,
    release: installed.release ?? (metadata.labels.get('app.kubernetes.io/instance') || null),
    images: imagesIn(spec.template),
    desired,
    updated: daemon ? status.updatedNumberScheduled : status.updatedReplicas,
    available: daemon ? status.numberAvailable : (status.availableReplicas ?? assumedAvailable),
    total: daemon ? status.currentNumberScheduled : status.replicas,
    batch: Math.max(
      1,
      type === 'Recreate' ? desired : unavailable + podsIn(rollingUpdate?.maxSurge, desired, Math.ceil),
    ),
    writtenAt: lastWriteTo(installed),
    paused: spec.paused,
    keepsOldPods: type === 'OnDelete' || (spec.updateStrategy?.rollingUpdate?.partition ?? 0) > 0,
    observed: status.observedGeneration >= metadata.generation,
    refusal: refusal ? scrub(refusal.message) : null,
    deadlineSeconds: spec.progressDeadlineSeconds ?? null,
    deadlineExceeded: status.conditions.some(({ reason }) => reason === 'ProgressDeadlineExceeded'),
    unavailableSince: short?.lastTransitionTime ?? null,
  };
}

const rawJob = partOf<V1Job>()(z.object({ metadata, status: z.object({ conditions }).optional() }));

export function readJob(raw: unknown): Job {
  const { metadata, status } = rawJob.parse(raw);
  const end = status?.conditions.find((each) => each.status === 'True' && ['Complete', 'Failed'].includes(each.type));
  return {
    ...namedBy(metadata),
    owner: ownerIn(metadata),
    createdAt: metadata.creationTimestamp ?? 0,
    outcome: !end ? 'active' : end.type === 'Failed' ? 'failed' : 'complete',
    message: scrub(end?.message ?? ''),
  };
}

const rawCronJob = partOf<V1CronJob>()(
  z.object({
    metadata: installedMetadata,
    spec: z.object({ suspend: z.boolean().default(false) }),
    status: z
      .object({ active: listOf(z.unknown()), lastScheduleTime: time, lastSuccessfulTime: time })
      .prefault({} as never),
  }),
);

export function readCronJob(raw: unknown): CronJob {
  const { metadata, spec, status } = rawCronJob.parse(raw);
  return {
    ...installedBy(metadata),
    kind: 'CronJob',
    suspended: spec.suspend,
    running: status.active.length > 0,
    scheduledAt: status.lastScheduleTime,
    succeededAt: status.lastSuccessfulTime,
  };
}
