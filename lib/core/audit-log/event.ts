import { compareText } from '@/lib/core/collections/lists';
import { intern } from '@/lib/core/text/outside-text';
import type { Seconds } from '@/lib/core/time/time';

/** One line of the audit log, as it was recorded. */
export interface DeployEvent {
  scope: 'cmd' | 'module';
  /** The module's or the command's name. */
  name: string;
  at: Seconds;
  /** `started` on a start; the other two on a finish. */
  status: 'started' | 'completed' | 'failed';
  commit: string;
  branch: string;
  user: string;
  /** The cluster that the record names, which need not be the one that holds it. */
  cluster: string;
  duration: number | null;
  /** Only where `at` can't be right: about when it was written. It orders events, and is no part of their identity. */
  writtenAt?: Seconds;
}

/** Its place in the order of writing. */
export function eventTime({ at, writtenAt }: DeployEvent): Seconds {
  return writtenAt ?? at;
}

export function wasWrittenBy(event: DeployEvent, time: Seconds): boolean {
  return Math.floor(eventTime(event)) <= time;
}

/** The same for two copies of one event. */
export function eventKey({ scope, name, at, status, commit, branch, user, cluster, duration }: DeployEvent): string {
  return JSON.stringify([scope, name, at, status, commit, branch, user, cluster, duration]);
}

export const BASE = 'base';
/** The step to blame when no inner step is. */
export const DEPLOY = 'deploy';

const MODULE_COMMAND = 'deploy-module-';
/** One string per name: a million events ask at each start, and a new string must be hashed anew. */
const modulesByCommand = new Map([['deploy-base', BASE]]);

/** The module that an event is about: `base` included, null for a full deploy or a command that we don't know. */
export function moduleOf({ scope, name }: Pick<DeployEvent, 'scope' | 'name'>): string | null {
  if (scope === 'module') return name;
  const known = modulesByCommand.get(name);
  if (known !== undefined || !name.startsWith(MODULE_COMMAND)) return known ?? null;
  const module = intern(name.slice(MODULE_COMMAND.length));
  modulesByCommand.set(name, module);
  return module;
}

export function isFullDeploy({ scope, name }: Pick<DeployEvent, 'scope' | 'name'>): boolean {
  return scope === 'cmd' && name === DEPLOY;
}

/** A module, `base` or `deploy`; null for a command that we don't know. */
export function stepOfEvent(event: DeployEvent): string | null {
  return isFullDeploy(event) ? DEPLOY : moduleOf(event);
}

/** No longer than a ConfigMap's name, and with no broken or control character. */
export function isUsableName(name: string): boolean {
  return name.length <= 253 && !/[\p{Surrogate}\p{Control}\uFFFD]/u.test(name);
}

/** A total order, so that the order of arrival never matters. Zero for two copies of one event. */
export function compareEvents(a: DeployEvent, b: DeployEvent): number {
  return (
    a.at - b.at ||
    compareText(b.status, a.status) ||
    compareText(a.scope, b.scope) ||
    compareText(a.name, b.name) ||
    compareText(a.user, b.user) ||
    compareText(a.commit, b.commit) ||
    compareText(a.branch, b.branch) ||
    compareText(a.cluster, b.cluster) ||
    (a.duration ?? -1) - (b.duration ?? -1)
  );
}
