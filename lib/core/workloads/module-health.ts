import { groupBy } from '@/lib/core/collections/lists';
import type { Seconds } from '@/lib/core/time/time';
import { listensFor } from './arc';
import {
  type Judged,
  type Judgement,
  judgeObject,
  type Listening,
  type RunnerSetStatus,
  TROUBLES,
} from './object-health';
import { keyOf, type Listener, type Pod } from './objects';
import type { Outage, Outages } from './outages';

export function hasCrashed({ phase, containers }: Pod): boolean {
  return (
    phase === 'Failed' || containers.some(({ exit, waiting }) => exit?.code || waiting?.reason === 'CrashLoopBackOff')
  );
}

/** Joins a runner set to its listener, and to that listener's pod. */
export function listening(
  set: RunnerSetStatus,
  listeners: readonly Pick<Listener, 'name' | 'deleting' | 'runnerSet' | 'createdAt' | 'scaleSetId'>[],
  pods: readonly (NonNullable<Listening['pod']> & Pick<Pod, 'name' | 'deleting'>)[],
): Listening {
  const listener = listeners.find((each) => listensFor(each, set) && !each.deleting) ?? null;
  return { ...set, listener, pod: pods.find(({ name, deleting }) => name === listener?.name && !deleting) ?? null };
}

export interface ModuleContext {
  now: Seconds;
  /** Every list that holds the module's objects came whole. */
  sawAll: boolean;
  /** Without a chart, a module may rightly have no pods. A chart's controller may not. */
  hasChart: boolean;
  deploying: boolean;
  /** When the newest deploy that restarts its parts ended. */
  deployedAt: Seconds | null;
  /** For a module of runner sets. */
  arc: {
    controller: Judged | undefined;
    /** A deploy is at ARC or at this module, or on its way to one of them. */
    deploying: boolean;
    /** The module was deployed, and the cluster has no runner set at all. */
    setsAreGone: boolean;
  } | null;
}

export interface Part {
  object: Pick<Judged, 'kind' | 'namespace' | 'name'>;
  state: Judgement['state'];
  outage: Outage | null;
}

export type TroubledPart = Part & { outage: Outage };

export interface ModuleVerdict {
  health: Health;
  parts: Part[];
  /** The parts for which the module can't do its job, or whose rollout has stopped. */
  faults: TroubledPart[];
  /** The parts that may yet turn out to be faults, and so don't show that an earlier fault is over. */
  suspects: Part[];
  /** Something that the module can't do without is out now, for however short a time. */
  isDown: boolean;
}

/** Stands for the runner sets of a cluster that has lost them all. */
export const NO_RUNNER_SET = { kind: 'AutoscalingRunnerSet', namespace: '', name: '' } as const;

const ROLLOUT: Judgement['state'][] = ['rolling', 'paused'];
const FATAL: Judgement['state'][] = ['down', 'deleting', 'runs-failing'];
/** Any one object of these kinds does the module's job, if only in part. */
const INTERCHANGEABLE: Judged['kind'][] = ['AutoscalingRunnerSet', 'NodePool'];

export const isTroubled = (part: Part): part is TroubledPart => part.outage !== null;
const isOverdue = (part: Part): part is TroubledPart => part.outage?.overdue ?? false;

function partsOf(module: string, objects: readonly Judged[], context: ModuleContext, outages: Outages): Part[] {
  const { now, sawAll, deployedAt, arc } = context;
  const see = (object: Part['object'], judgement: Judgement): Part => {
    const outage = outages.see(`${module} ${keyOf(object.namespace, object)}`, judgement, now, deployedAt);
    return { object, state: outage?.state ?? judgement.state, outage };
  };
  // A listener that we couldn't read isn't a missing one.
  const parts = objects
    .filter(({ kind }) => sawAll || kind !== 'AutoscalingRunnerSet')
    .map((object) => see(object, judgeObject(object)));
  // Across a minor version the controller deletes the runner sets, while helm still says `deployed`.
  const lostSets = sawAll && arc?.controller && arc.setsAreGone;
  return lostSets ? [...parts, see(NO_RUNNER_SET, { state: 'no-listener', since: null, guessed: true })] : parts;
}

function isOutForCertain(group: Part[], { arc }: ModuleContext): boolean {
  // ARC makes a failed listener anew, so its pods never show for how long they have been failing.
  const crashed = group.filter(({ outage }) => outage?.crashed).length;
  const mostCrashed = group.length > 1 && crashed > group.length / 2 && !arc?.deploying;
  return group.every(isOverdue) || (mostCrashed && group.every(isTroubled));
}

/** The one verdict on a module. A diagnosis passes new `outages`, and so judges as the first look of a watch does. */
export function judgeModule(
  module: string,
  objects: readonly Judged[],
  context: ModuleContext,
  outages: Outages,
): ModuleVerdict {
  const parts = partsOf(module, objects, context, outages);
  const wanted = parts.filter(({ state }) => state !== 'idle');
  const single = wanted.filter(({ object }) => !INTERCHANGEABLE.includes(object.kind));
  const outGroups = INTERCHANGEABLE.map((kind) => wanted.filter(({ object }) => object.kind === kind)).filter((group) =>
    group.every(({ state }) => state !== 'working'),
  );
  const down = single.filter(
    ({ state, object }) => FATAL.includes(state) || (object.kind === 'CronJob' && state === 'unreported'),
  );
  const out = [...down, ...outGroups.flat()];
  const rollouts = single.filter(({ state }) => ROLLOUT.includes(state));
  const fatal = [...down.filter(isOverdue), ...outGroups.filter((group) => isOutForCertain(group, context)).flat()];

  const isProof = ({ state, object }: Part): boolean =>
    state === 'idle'
      ? !context.hasChart && object.kind !== 'EC2NodeClass'
      : ['working', 'short', 'rolling'].includes(state);
  const controller = context.arc?.controller;
  const isInDoubt =
    out.length > 0 ||
    rollouts.some(({ state }) => state === 'paused') ||
    // Listeners go on taking jobs without the controller, and nothing starts a runner for them.
    (controller !== undefined && ['down', 'idle'].includes(judgeObject(controller).state));

  let health: Health = context.sawAll && !isInDoubt && parts.some(isProof) ? 'healthy' : 'unknown';
  if (parts.some(({ outage }) => outage?.lasting)) health = 'degraded';
  if (fatal.length > 0 && !context.deploying) health = 'broken';
  return {
    health,
    parts,
    faults: [...fatal.filter(isTroubled), ...rollouts.filter(isOverdue)],
    suspects: [...out, ...rollouts],
    isDown: out.length > 0,
  };
}

/** The parts that are of one kind and in one trouble. */
export function alikeAmong(parts: readonly TroubledPart[]): [TroubledPart, ...TroubledPart[]][] {
  return [...groupBy(parts, ({ object, outage }) => `${object.kind} ${outage.state}`).values()];
}

/** `NodePool/cpu is not ready, like 2 more` */
export function troubleWords([{ object, outage }, ...others]: [TroubledPart, ...TroubledPart[]]): string {
  return `${object.kind}/${object.name} ${TROUBLES[outage.state]}${others.length > 0 ? `, like ${others.length} more` : ''}`;
}

export const HEALTHS = ['healthy', 'degraded', 'broken', 'unknown'] as const;

export type Health = (typeof HEALTHS)[number];
