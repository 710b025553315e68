import type { List } from '@/lib/core/workloads/resource';

// With no plain JSON beside it, a server that can't leave the data out refuses instead of sending it.
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';

export function pathOf({ resource, namespace }: List): string {
  const [plural, ...group] = resource.split('.');
  const version = /\.(actions\.github\.com|keda\.sh)$/.test(resource) ? 'v1alpha1' : 'v1';
  const root = group.length > 0 ? `/apis/${group.join('.')}/${version}` : '/api/v1';
  return `${root}${namespace === null ? '' : `/namespaces/${namespace}`}/${plural}`;
}

export function requestFor({ resource, reason }: List): { query: Record<string, string>; accept?: string } {
  if (resource === 'pods') return { query: { fieldSelector: 'status.phase!=Succeeded' } };
  if (resource === 'events') return { query: { fieldSelector: reason ? `reason=${reason}` : 'type=Warning' } };
  if (resource === 'secrets') return { query: { labelSelector: 'owner=helm' }, accept: METADATA_ONLY };
  return { query: {} };
}
