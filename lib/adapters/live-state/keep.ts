import { READERS } from '@/lib/adapters/workloads/readers';
import { MODULE_LABEL } from '@/lib/core/catalogue/catalogue';
import { remember } from '@/lib/core/collections/remember';
import { isArcController } from '@/lib/core/live-state/arc-findings';
import { foreignWritesTo, isDeployTool, overridesMaxRunners } from '@/lib/core/live-state/hand-edits';
import type { KeptObject, KeptRunnerSet, ListenerPod } from '@/lib/core/live-state/objects';
import { counted } from '@/lib/core/text/words';
import { hasCrashed } from '@/lib/core/workloads/module-health';
import type { Installed, Labels } from '@/lib/core/workloads/objects';
import type { Resource } from '@/lib/core/workloads/resource';
import type { Listing } from '@/lib/core/workloads/snapshot';

const NONE: never[] = [];
/** One for each module, shared by all its objects in the fleet. */
const moduleLabels = new Map<string, Labels>();

function keptOf(read: Installed): Omit<Installed, 'statusAt'> {
  const { namespace, name, createdAt, deletingSince, release, chart } = read;
  const module = read.labels.get(MODULE_LABEL) ?? '';
  const labels = remember(moduleLabels, module, () => new Map(module ? [[MODULE_LABEL, module]] : []));
  const edits = foreignWritesTo(read);
  const managers = read.managers.flatMap((entry) => {
    if (edits.includes(entry) || overridesMaxRunners(entry)) return [entry];
    return isDeployTool(entry) ? [{ ...entry, specFields: NONE }] : [];
  });
  return { namespace, name, labels, createdAt, deletingSince, release, chart, managers };
}

function keepRunnerSet(raw: unknown): KeptRunnerSet {
  const read = READERS['autoscalingrunnersets.actions.github.com'](raw);
  const { kind, images, maxRunners, scaleSetId, outdated } = read;
  return { ...keptOf(read), kind, images, maxRunners, scaleSetId, outdated };
}

function keepPod(raw: unknown): ListenerPod {
  const pod = READERS.pods(raw);
  const { name, deleting, ready, readySince, startedAt } = pod;
  return { kind: 'Pod', name, deleting, ready, readySince, startedAt, crashed: hasCrashed(pod) };
}

function keep(resource: Resource, raw: unknown): KeptObject | null {
  switch (resource) {
    case 'deployments.apps':
    case 'daemonsets.apps':
    case 'statefulsets.apps': {
      const read = READERS[resource](raw);
      const images = isArcController(read) ? read.images : NONE;
      const { kind, desired, updated, available, total, unavailableSince, statusAt } = read;
      const { writtenAt, paused, keepsOldPods, observed, deadlineSeconds, deadlineExceeded } = read;
      const rollout = { writtenAt, paused, keepsOldPods, observed, deadlineSeconds, deadlineExceeded };
      return {
        ...keptOf(read),
        kind,
        images,
        desired,
        updated,
        available,
        total,
        unavailableSince,
        statusAt,
        ...rollout,
      };
    }
    case 'nodepools.karpenter.sh':
    case 'ec2nodeclasses.karpenter.k8s.aws': {
      const read = READERS[resource](raw);
      const { kind, ready, nodesJoin, failingSince, statusAt } = read;
      return { ...keptOf(read), kind, ready, nodesJoin, failingSince, statusAt };
    }
    case 'cronjobs.batch': {
      const read = READERS[resource](raw);
      return { ...read, ...keptOf(read) };
    }
    case 'scaledobjects.keda.sh': {
      const read = READERS[resource](raw);
      const { kind, ready, fallback, statusAt } = read;
      return { ...keptOf(read), kind, ready, fallback, statusAt };
    }
    case 'autoscalingrunnersets.actions.github.com':
      return keepRunnerSet(raw);
    case 'autoscalinglisteners.actions.github.com': {
      const { kind, name, createdAt, deleting, runnerSet, scaleSetId, image } = READERS[resource](raw);
      return { kind, name, createdAt, deleting, runnerSet, scaleSetId, image };
    }
    case 'pods':
      return keepPod(raw);
    case 'secrets': {
      const { namespace, release, number, at } = READERS.secrets(raw);
      return { kind: 'Secret', name: `sh.helm.release.v1.${release}.v${number}`, namespace, release, at };
    }
    default:
      return null;
  }
}

/** Gathers what is kept of a list, page by page. An object that can't be read hides no other. */
export class KeptList {
  readonly objects: KeptObject[] = [];
  private skipped = 0;

  constructor(private readonly resource: Resource) {}

  get gap(): Listing['gap'] {
    return this.skipped ? { why: 'cut-short', detail: `${counted(this.skipped, 'object')} couldn't be read.` } : null;
  }

  add(items: readonly unknown[]): this {
    for (const raw of items) {
      try {
        const object = keep(this.resource, raw);
        if (object) this.objects.push(object);
      } catch {
        this.skipped++;
      }
    }
    return this;
  }
}
