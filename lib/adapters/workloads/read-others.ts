import type { CoreV1Event, V1Node } from '@kubernetes/client-node';
import { z } from 'zod';
import type { Node, NodePool, Revision, Scaler, Warning } from '@/lib/core/workloads/objects';
import { partOf } from './api-model';
import { conditions, count, labels, listOf, metadata, text, time } from './fields';
import { installedBy, installedMetadata } from './read-installed';
import { scrub, withoutMismatches, withoutOutput } from './scrub';

const rawEvent = partOf<CoreV1Event>()(
  z.object({
    metadata,
    involvedObject: z.object({ kind: text, name: text }),
    source: z.object({ component: text }).optional(),
    reportingComponent: text,
    reason: text,
    message: text,
    count,
    lastTimestamp: time,
    eventTime: time,
    series: z.object({ count, lastObservedTime: time }).nullish(),
  }),
);

/** Its message is yet to be scrubbed: that needs the pod which it is about. */
export function readWarning(raw: unknown): Warning {
  const { metadata, involvedObject, reason, message, series, ...event } = rawEvent.parse(raw);
  return {
    namespace: metadata.namespace,
    about: involvedObject,
    source: event.source?.component || event.reportingComponent,
    reason,
    message: withoutOutput(reason, reason === 'FailedScheduling' ? withoutMismatches(message) : message),
    count: series?.count || event.count || 1,
    at: series?.lastObservedTime ?? event.lastTimestamp ?? event.eventTime ?? metadata.creationTimestamp ?? 0,
  };
}

function readiness(reported: z.output<typeof conditions> = []): { ready: boolean | null; message: string } {
  const ready = reported.find(({ type }) => type === 'Ready');
  return { ready: ready ? ready.status === 'True' : null, message: scrub(ready?.message ?? '') };
}

const rawNode = partOf<V1Node>()(
  z.object({
    metadata,
    spec: z
      .object({
        unschedulable: z.boolean().default(false),
        taints: listOf(z.object({ key: text, value: text, effect: text })),
      })
      .optional(),
    status: z.object({ conditions, nodeInfo: z.object({ operatingSystem: text }).optional() }).optional(),
  }),
);

export function readNode(raw: unknown): Node {
  const { metadata, spec, status } = rawNode.parse(raw);
  return {
    name: metadata.name,
    labels: metadata.labels,
    createdAt: metadata.creationTimestamp ?? 0,
    deleting: metadata.deletionTimestamp !== null,
    cordoned: spec?.unschedulable ?? false,
    ...readiness(status?.conditions),
    taints: (spec?.taints ?? [])
      .filter(({ effect }) => effect !== 'PreferNoSchedule')
      .map(({ key, value, effect }) => `${key}${value && `=${value}`}:${effect}`),
    os: status?.nodeInfo?.operatingSystem || metadata.labels.get('kubernetes.io/os') || null,
  };
}

const nodeTemplate = z.object({
  metadata: z.object({ labels }).optional(),
  spec: z.object({ nodeClassRef: z.object({ name: text }).optional() }).optional(),
});
const rawPool = z.object({
  metadata: installedMetadata,
  spec: z.object({ template: nodeTemplate.optional() }).optional(),
  status: z.object({ conditions }).optional(),
});

/** Null for a condition that is absent or `Unknown`. */
function isTrue(condition: { status: string } | undefined): boolean | null {
  return condition?.status === 'True' || (condition?.status === 'False' ? false : null);
}

export function readPool(kind: NodePool['kind'], raw: unknown): NodePool {
  const { metadata, spec, status } = rawPool.parse(raw);
  const ready = status?.conditions.find(({ type }) => type === 'Ready');
  const joining = status?.conditions.find(({ type }) => type === 'NodeRegistrationHealthy');
  const failing = [ready, joining].find((each) => each?.status === 'False');
  return {
    ...installedBy(metadata),
    kind,
    nodeClass: spec?.template?.spec?.nodeClassRef?.name || null,
    nodeLabels: spec?.template?.metadata?.labels ?? new Map(),
    ready: isTrue(ready),
    nodesJoin: isTrue(joining),
    failingSince: failing?.lastTransitionTime ?? null,
    message: scrub(failing?.message ?? ''),
  };
}

const rawScaler = z.object({ metadata: installedMetadata, status: z.object({ conditions }).optional() });

export function readScaler(raw: unknown): Scaler {
  const { metadata, status } = rawScaler.parse(raw);
  const [ready, fallback] = ['Ready', 'Fallback'].map((name) => status?.conditions.find(({ type }) => type === name));
  return {
    ...installedBy(metadata),
    kind: 'ScaledObject',
    ready: isTrue(ready),
    fallback: isTrue(fallback) === true,
    message: scrub((isTrue(ready) === false ? ready : fallback)?.message ?? ''),
  };
}

const rawRelease = z.object({ metadata });

/** Helm says all that we need in a Secret's name and labels. */
export function readRevision(raw: unknown): Revision {
  const { namespace, name, labels, creationTimestamp } = rawRelease.parse(raw).metadata;
  const [, release = name, number] = /^sh\.helm\.release\.v1\.(.+)\.v(\d+)$/.exec(name) ?? [];
  return {
    namespace,
    release: labels.get('name') ?? release,
    number: Number(labels.get('version') ?? number) || 0,
    status: labels.get('status') ?? 'unknown',
    at: creationTimestamp ?? 0,
    // A new revision starts with the `modifiedAt` of the one before.
    changedAt: Math.max(Number(labels.get('modifiedAt')) || 0, creationTimestamp ?? 0),
  };
}
