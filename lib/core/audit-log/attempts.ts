import { compareText } from '@/lib/core/collections/lists';
import { type DeployEvent, moduleOf } from './event';
import { type Attempt, timeOf } from './run';
import { pairClosest, triesOf, type Try } from './tries';

/** How far apart the two scopes of one module deploy may begin. */
export const SCOPE_TOLERANCE = 30;

/** The attempts in sorted events, in the order in which they began. With no finish, one is `running` for now. */
export function attemptsOf(events: readonly DeployEvent[]): Attempt[] {
  const byModule = new Map<string, Record<DeployEvent['scope'], DeployEvent[]>>();
  for (const event of events) {
    const module = moduleOf(event);
    if (!module) continue;
    let scopes = byModule.get(module);
    if (!scopes) byModule.set(module, (scopes = { cmd: [], module: [] }));
    scopes[event.scope].push(event);
  }
  const attempts: Attempt[] = [];
  for (const [module, scopes] of byModule) {
    const name = scopes.module[0]?.name ?? module;
    for (const merged of mergeScopes(triesOf(scopes.module), triesOf(scopes.cmd))) {
      attempts.push(toAttempt(name, merged));
    }
  }
  return attempts.sort((a, b) => a.startedAt - b.startedAt || timeOf(a) - timeOf(b) || compareText(a.module, b.module));
}

function scopeDistance(inner: Try, outer: Try): number | null {
  const lead = inner.startedAt - outer.startedAt;
  if (inner.record.user !== outer.record.user || Math.abs(lead) > SCOPE_TOLERANCE) return null;
  // One that had ended before the other began is an earlier try.
  if (outer.finish && outer.finish.at < inner.startedAt - 1) return null;
  if (inner.finish && inner.finish.at < outer.startedAt - 1) return null;
  // The command wraps the module, so it normally begins first.
  return lead >= 0 ? lead : SCOPE_TOLERANCE - lead;
}

/** The module scope counts first; the cmd scope fills in for what was lost. */
function mergeScopes(inners: Try[], outers: Try[]): Try[] {
  const [inner, outer] = [inners[0], outers[0]];
  if (!inner || !outer) return inner ? inners : outers;
  const isPlain = inners.length + outers.length === 2 && inner.finish && outer.record.writtenAt === undefined;
  if (isPlain && scopeDistance(inner, outer) !== null) return inners;
  const outerOf = pairClosest(inners, outers, scopeDistance);
  const paired = new Set(outerOf.values());
  const filled = inners.map((one) => {
    const wrapping = outerOf.get(one);
    const finish = one.finish ?? wrapping?.finish;
    if (!finish) return one;
    // Either scope's history may be the one that shows a wrong clock.
    const writtenAt = finish.writtenAt ?? wrapping?.finish?.writtenAt;
    const record = writtenAt === finish.writtenAt ? finish : { ...finish, writtenAt };
    return { startedAt: Math.min(one.startedAt, finish.at), finish, record };
  });
  return [...filled, ...outers.filter((one) => !paired.has(one))];
}

function toAttempt(module: string, { startedAt, finish, record }: Try): Attempt {
  const attempt: Attempt = {
    runId: '',
    module,
    status: record.status === 'started' ? 'running' : record.status,
    commit: record.commit,
    branch: record.branch,
    user: record.user,
    source: 'audit-log',
    startedAt,
    finishedAt: finish?.at ?? null,
    durationSeconds: finish?.duration ?? null,
  };
  if (record.writtenAt !== undefined) attempt.writtenAt = record.writtenAt;
  return attempt;
}
