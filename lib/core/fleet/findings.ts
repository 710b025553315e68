import { type DeployEvent, eventTime, moduleOf, stepOfEvent } from '@/lib/core/audit-log/event';
import type { Stray } from '@/lib/core/audit-log/fleet-log';
import { countProblems } from '@/lib/core/audit-log/problems';
import { modulesNotReached, type Run, writtenTime } from '@/lib/core/audit-log/run';
import { groupBy } from '@/lib/core/collections/lists';
import { counted, listed } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import { type ClusterFacts, doubtsOf, plannedModules } from './cells';
import type { ClusterState, Finding } from './fleet';

/** Two records of one second need the order of writing too, and no clock is to blame for that. */
const isMisdated = (event: DeployEvent): boolean => Math.abs(eventTime(event) - event.at) >= 1;

export function clockSkew(cluster: string, misdated: readonly DeployEvent[]): Finding[] {
  const events = misdated.filter(isMisdated).sort((a, b) => eventTime(a) - eventTime(b));
  const newest = events.at(-1);
  if (!newest) return [];
  const nameOf = (event: DeployEvent): string => stepOfEvent(event) ?? event.name;
  const modules = [...new Set(events.map(nameOf))].sort();
  const clash = eventTime(newest) < newest.at ? 'earlier' : 'later';
  const others = modules.filter((name) => name !== nameOf(newest));
  const message =
    `${newest.user}'s record of ${nameOf(newest)} says ${formatUtc(newest.at)}, but was written ${clash}` +
    `${others.length ? `; records of ${listed(others, 4)} are misdated too` : ''}. ` +
    "The order of writing decides which deploy is the latest. Check the deploying machines' clocks.";
  const at = Math.floor(eventTime(newest));
  return [{ kind: 'clock-skew', cluster, message, urgent: false, modules, at, runId: null }];
}

/** The urgent kinds that a cluster's own log shows. Its records are archived, so nothing of them goes out of sight. */
export const SEEN_IN_THE_LOG: ClusterState['notSeen'] = { 'not-reached': [], 'wrong-cluster': [] };

/** One finding per kind. `problems` are unreadable records; `shown` are the open failures and deploys in flight. */
export function findingsOf(facts: ClusterFacts, problems: readonly string[], shown: { run: Run }[]): Finding[] {
  const strays = [...groupBy(facts.strays, ({ kind }) => kind)].sort(([a], [b]) => b.localeCompare(a));
  return [
    ...notReached(facts, shown),
    ...strays.map(([kind, group]) => strayFinding(facts, kind, group)),
    ...clockSkew(facts.id, facts.misdated),
    ...(problems.length ? [unreadable(facts, problems)] : []),
  ];
}

function unreadable({ id }: ClusterFacts, problems: readonly string[]): Finding {
  const shown = problems.slice(0, 5).join('; ') + (problems.length > 5 ? '; …' : '');
  const message = `Skipped ${counted(countProblems(problems), 'record')} that can't be read, so a deploy may be missing here: ${shown}.`;
  return { kind: 'unreadable-record', cluster: id, message, urgent: false, modules: [], at: null, runId: null };
}

function strayFinding(facts: ClusterFacts, kind: Stray['kind'], strays: Stray[]): Finding {
  const distinct = (names: string[]): string[] => [...new Set(names)].sort();
  const names = listed(distinct(strays.map(({ event }) => event.cluster)), 4);
  const records = `${counted(strays.length, 'record')} here ${strays.length === 1 ? 'names' : 'name'} ${names}`;
  const at = strays.reduce((newest, { event }) => Math.max(newest, event.at), 0);
  const finding = { kind, cluster: facts.id, urgent: false, modules: [], at, runId: null };
  if (kind === 'other-name') {
    const message = `${records}, which is no configured cluster. They count for this one; if that is a former name, add it to this cluster's aliases.`;
    return { ...finding, message };
  }
  if (kind === 'misfiled') {
    const message = `${records}: a deploy writes its start before it switches kubeconfig. They are no deploy to this cluster, and count for the one that they name once that has been read.`;
    return { ...finding, message };
  }
  const modules = [...doubtsOf(facts).keys()].sort();
  const all = distinct(strays.map(({ event }) => moduleOf(event) ?? event.name));
  const next = modules.length
    ? `Check the context, then deploy ${listed(modules, 4)} here again.`
    : 'Each has been deployed here since.';
  const message = `${records}: ${listed(all, 4)} may have been applied to the wrong cluster, or our context points at the wrong one. ${next}`;
  return { ...finding, message, modules, urgent: modules.length > 0 };
}

/** A half-deployed cluster must not go quiet once its failure is closed. */
function notReached(facts: ClusterFacts, shown: { run: Run }[]): Finding[] {
  const { id, history } = facts;
  const modules = plannedModules(facts);
  const left = new Set<string>();
  // A retry that stopped as early already says that it never reached them.
  const told = shown.flatMap(({ run }) => (run.status === 'running' ? [] : modulesNotReached(run, modules)));
  let newest: Run | undefined;
  const deploys = history.fullDeploys;
  const sinceCompleted = deploys.slice(deploys.findLastIndex(({ status }) => status === 'completed') + 1);
  for (const run of sinceCompleted.map((deploy) => history.settle(deploy))) {
    if (shown.some((other) => other.run.id === run.id)) continue;
    for (const module of modulesNotReached(run, modules)) {
      const latest = history.latest(module);
      if (told.includes(module)) continue;
      if (latest && writtenTime(latest) > (run.writtenAt ?? run.startedAt)) continue;
      left.add(module);
      newest = run;
    }
  }
  if (!newest) return [];
  const waiting = (modules ?? []).filter((module) => left.has(module));
  const them = waiting.length === 1 ? 'it' : 'them';
  const isRetried = shown.some(({ run }) => run.kind === 'deploy' && run.status === 'running');
  const next = isRetried
    ? `The one that is running has yet to reach ${them}.`
    : `Deploy ${them}, or run a full deploy.`;
  const message = `The full deploy of ${formatUtc(newest.startedAt)} ended early and never reached ${listed(waiting, 6)}. ${next}`;
  const { lastActivityAt: at, id: runId } = newest;
  return [{ kind: 'not-reached', cluster: id, message, urgent: true, modules: waiting, at, runId }];
}
