import { LookBuilder } from '@/lib/adapters/workloads/look-builder';
import { KINDS } from '@/lib/adapters/workloads/resources';
import type { Look } from '@/lib/domain/diagnosis/look';
import { type List, firstLists, furtherLists } from '@/lib/domain/diagnosis/plan';
import type { Target } from '@/lib/domain/diagnosis/target';
import type { Seconds } from '@/lib/domain/time';
import type { KubeObject } from './kube-objects';

/** The look that a cluster holding these objects would give. */
export function lookAtObjects(objects: readonly KubeObject[], target: Target, now: Seconds): Look {
  const builder = new LookBuilder(now);
  const answer = (list: List): void => {
    const asked = ({ kind, metadata }: KubeObject): boolean =>
      kind === KINDS[list.resource] && (metadata.namespace ?? null) === list.namespace;
    builder.add(list, objects.filter(asked));
    builder.ended(list, null);
  };
  firstLists(target, { helm: true }).forEach(answer);
  furtherLists(target, builder.look).forEach(answer);
  return builder.finish();
}
