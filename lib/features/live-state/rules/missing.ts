import type { Evidence } from '@/lib/core/evidence/evidence';
import type { ExpectedWorkload, LiveJournal } from '@/lib/core/fleet/live-journal';
import { HELM, isDeployTool } from '@/lib/core/live-state/hand-edits';
import { nameOf } from '@/lib/core/live-state/objects';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { mayBeDeploy } from './changed-by-hand';
import { isConfigured, wasRead } from './endings';
import type { ModuleHealth } from './health';
import { resourceOf, WORKLOADS } from './lists';
import { isBeingDeployed, type Placed, type WatchedCluster } from './watched-cluster';

/** A workload may be deleted in order to be made anew. */
const PATIENCE = 10 * MINUTE;
/** A deploy's last deletion may reach us this long after its finish. */
const REPORT_LAG = 10;

type Missing = Required<ExpectedWorkload>;

const isWorkload = ({ object }: Placed): boolean => resourceOf(object).some((each) => WORKLOADS.includes(each));

/** What an operator, a test or a person made may come and go. */
function isMadeByDeploy({ object, module, claimed }: Placed, watched: WatchedCluster): boolean {
  if (object.release !== null) return claimed;
  return object.managers.some((entry) => isDeployTool(entry) && mayBeDeploy(watched, module, entry.at ?? 0));
}

/** OSDC skips helm where the manifest is unchanged, so a later deploy speaks for a release only if helm wrote. */
function wasDroppedByDeploy({ module, release, gone }: Missing, watched: WatchedCluster): boolean {
  const { history, placed, objects } = watched;
  const good = history.good(module);
  if (!good || history.latest(module)?.status !== 'completed') return false;
  const helmWrites = [
    ...placed
      .flatMap(({ object }) => (object.release === release ? object.managers : []))
      .filter(({ manager }) => manager === HELM),
    ...objects.revisions.filter((revision) => revision.release === release),
  ];
  return (
    [gone.after, gone.by].some((at) => mayBeDeploy(watched, module, at)) ||
    history.recorded(module).some(({ startedAt }) => gone.after < startedAt && startedAt <= gone.by) ||
    (good.startedAt > gone.by && (release === null || helmWrites.some(({ at }) => (at ?? 0) > gone.by)))
  );
}

/** The workloads that a deploy made and no deploy dropped, and that are gone. It keeps the journal's list of them. */
export function missingWorkloads(journal: LiveJournal, watched: WatchedCluster): Missing[] {
  const { cluster, now } = watched;
  if (!WORKLOADS.every((resource) => wasRead(watched, resource))) return [];
  const log = journal.expected;
  const present = new Map(
    watched.placed.filter(isWorkload).map((each) => [`${each.object.namespace}/${nameOf(each.object)}`, each]),
  );
  const put = (subject: string, fact: ExpectedWorkload): boolean =>
    log.put({ cluster: cluster.id, subject, from: 0, to: null, readAt: now, fact });
  const known = new Set(log.of(cluster.id).map(({ subject }) => subject));
  for (const [subject, each] of present) {
    const { object, module } = each;
    if (isConfigured(watched, module) && (known.has(subject) || isMadeByDeploy(each, watched)))
      put(subject, { module, name: nameOf(object), release: object.release });
  }
  const lastRead = (): Seconds =>
    journal.lastTime(cluster.spec, now, ({ read }) => WORKLOADS.every((each) => read?.includes(each))) ?? now;
  return log.of(cluster.id).flatMap((expected: Evidence<ExpectedWorkload>) => {
    if (present.has(expected.subject)) return [];
    const missing = { ...expected.fact, gone: expected.fact.gone ?? { after: lastRead() - REPORT_LAG, by: now } };
    if (!isConfigured(watched, missing.module) || wasDroppedByDeploy(missing, watched)) {
      log.remove(expected);
      return [];
    }
    put(expected.subject, missing);
    return missing;
  });
}

/** A module that lacks a workload is broken after ten minutes, and stays so without a pause if it already was. */
export function withMissing(
  judged: ModuleHealth,
  all: readonly Missing[],
  wasBroken: readonly (string | null)[],
  watched: WatchedCluster,
): ModuleHealth {
  const { module, health, candidate } = judged;
  const missing = all.filter((each) => each.module === module);
  if (missing.length === 0) return judged;
  const since = Math.min(...missing.map(({ gone }) => gone.by));
  const isSure = candidate?.tentative === false;
  const isCertain =
    (wasBroken.includes(module) || watched.now - since >= PATIENCE) && !isBeingDeployed(watched, module);
  const others = isSure && candidate.finding.kind === 'unhealthy' ? candidate.finding : null;
  return {
    module,
    isDown: true,
    health: isCertain ? 'broken' : health === 'healthy' ? 'unknown' : health,
    candidate: {
      subject: module,
      finding: {
        ...(others ?? { kind: 'unhealthy', module, workloads: [], runners: null, since, restsOn: WORKLOADS }),
        missing: missing.map(({ name }) => name),
      },
      tentative: !isSure && !(isCertain && watched.history.latest(module)?.status === 'completed'),
    },
  };
}
