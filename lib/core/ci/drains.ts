import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { hasEnded } from './outcomes';

/** One run of the drain or undrain workflow that did something. Neither writes an audit record. */
export interface Drain {
  cluster: string;
  /** `taint` and `untaint` left the runners alone. */
  action: 'drain' | 'resume' | 'taint' | 'untaint';
  status: 'running' | 'completed' | 'failed' | 'stale';
  actor: string;
  at: Seconds;
  finishedAt: Seconds | null;
  url: string;
}

/** Oldest first. */
export function drainsOf(cluster: string, jobs: readonly CiJob[]): Drain[] {
  const drains = jobs.flatMap((job): Drain[] => {
    if (job.kind === 'deploy') return [];
    const step = job.runnersStep ?? job.nodesStep;
    if (!step || step.startedAt === null) return [];
    const [ofRunners, ofNodes] =
      job.kind === 'drain' ? (['drain', 'taint'] as const) : (['resume', 'untaint'] as const);
    const open = job.lost ? 'stale' : 'running';
    const status = step.conclusion === 'success' ? 'completed' : hasEnded(step) || hasEnded(job) ? 'failed' : open;
    const { actor, url } = job;
    const action = job.runnersStep ? ofRunners : ofNodes;
    return [{ cluster, action, status, actor, at: step.startedAt, finishedAt: step.finishedAt, url }];
  });
  return drains.sort((a, b) => a.at - b.at);
}

export function endsDrain({ action, status }: Drain): boolean {
  return action === 'resume' && status === 'completed';
}

/** The drain that no resume has ended. One that failed while it waited had already stopped the runners. */
export function drainInForce(drains: readonly Drain[]): Drain | null {
  const resumed = drains.findLastIndex(endsDrain);
  return drains.slice(resumed + 1).find(({ action }) => action === 'drain') ?? null;
}

const DEEDS: Record<Drain['action'], Record<Exclude<Drain['status'], 'stale'>, string>> = {
  drain: { running: 'is draining', completed: 'drained', failed: 'began to drain' },
  resume: { running: 'is resuming the runners of', completed: 'resumed the runners of', failed: 'tried to resume' },
  taint: { running: 'is tainting the nodes of', completed: 'tainted the nodes of', failed: 'tried to taint' },
  untaint: { running: 'is untainting the nodes of', completed: 'untainted the nodes of', failed: 'tried to untaint' },
};

/** `when` follows the cluster's name. */
export function drainWords({ cluster, action, status, actor }: Drain, when = ''): string {
  const endings = { running: '', completed: '', failed: ', and that step failed', stale: ', and we never saw it end' };
  const ending = endings[status];
  return `${actor} ${DEEDS[action][status === 'stale' ? 'failed' : status]} ${cluster}${when}${ending}.`;
}

export function drainSentence(drain: Drain): string {
  return drainWords(drain, ` at ${formatUtc(drain.at)}`);
}
