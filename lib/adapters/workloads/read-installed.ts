import type { V1ObjectMeta, V1PodTemplateSpec } from '@kubernetes/client-node';
import { z } from 'zod';
import type { ContainerImage, Installed } from '@/lib/core/workloads/objects';
import { partOf } from './api-model';
import { listOf, metadata, namedBy, text, time } from './fields';

const MOST_FIELDS = 8;
/** The rules go by these fields, so they are the last to be cut off. A test may own dozens of variables. */
const FIELD_RANKS = [/^maxRunners$|\.image$/, /ontainers(?!.*\]\.env)/, /ontainers/, /./];

export const installedMetadata = partOf<V1ObjectMeta>()(
  metadata.extend({
    annotations: z.object({ 'meta.helm.sh/release-name': text, 'runner-scale-set-id': text }).optional(),
    managedFields: listOf(
      z.object({ manager: text, operation: text, subresource: text, time, fieldsV1: z.unknown().optional() }),
    ),
  }),
);

export const podTemplate = partOf<V1PodTemplateSpec>()(
  z.object({ spec: z.object({ containers: listOf(z.object({ name: text, image: text })) }).optional() }).optional(),
);

export function imagesIn(template: z.output<typeof podTemplate>): ContainerImage[] {
  return (template?.spec?.containers ?? []).map(({ name, image }) => ({ container: name, image }));
}

function childrenOf(fields: unknown): [string, unknown][] {
  // `.` is the field itself, and `v:` is followed by a value, which we don't keep.
  return Object.entries(fields ?? {}).filter(([key]) => /^[fk]:/.test(key));
}

/** `f:` names a field, and `k:{"name":"main"}` an item of a list. */
function* pathsIn(fields: unknown, path: string): Generator<string> {
  const children = childrenOf(fields);
  if (children.length === 0 && path !== '') yield path;
  for (const [key, child] of children) {
    const step = key.startsWith('k:')
      ? `[${/"name":"([^"]*)"/.exec(key)?.[1] ?? ''}]`
      : `${path && '.'}${key.slice(2)}`;
    yield* pathsIn(child, path + step);
  }
}

function specFieldsIn(fields: unknown): string[] {
  const paths = [...pathsIn(childrenOf(fields).find(([key]) => key === 'f:spec')?.[1], '')];
  const ranked = FIELD_RANKS.flatMap((pattern) => paths.filter((path) => pattern.test(path)));
  return [...new Set(ranked)].slice(0, MOST_FIELDS);
}

export function installedBy(read: z.output<typeof installedMetadata>): Installed {
  const statusTimes = read.managedFields.map(({ subresource, time }) => (subresource === 'status' ? (time ?? 0) : 0));
  return {
    ...namedBy(read),
    createdAt: read.creationTimestamp,
    deletingSince: read.deletionTimestamp,
    release: read.annotations?.['meta.helm.sh/release-name'] || null,
    chart: read.labels.get('helm.sh/chart') ?? read.labels.get('chart') ?? null,
    managers: read.managedFields
      .filter(({ subresource }) => subresource !== 'status')
      .map(({ manager, operation, time, fieldsV1 }) => ({
        manager,
        at: time,
        ...(operation === 'Apply' && { serverSide: true as const }),
        specFields: specFieldsIn(fieldsV1),
      })),
    statusAt: Math.max(0, ...statusTimes) || null,
  };
}
