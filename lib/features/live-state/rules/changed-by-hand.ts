import { SCOPE_TOLERANCE } from '@/lib/core/audit-log/attempts';
import { BASE } from '@/lib/core/audit-log/event';
import { gapsWithin } from '@/lib/core/audit-log/gaps';
import { type Attempt, modulesNotReached, type Run } from '@/lib/core/audit-log/run';
import { CLOCK_TOLERANCE } from '@/lib/core/audit-log/write-order';
import { SHARED_NAMESPACES } from '@/lib/core/catalogue/catalogue';
import { LONGEST_JOB } from '@/lib/core/ci/time-limits';
import { groupBy } from '@/lib/core/collections/lists';
import { handEditsOf, HELM, isDeployTool, toolOf } from '@/lib/core/live-state/hand-edits';
import type { Undo } from '@/lib/core/live-state/live-finding';
import { nameOf } from '@/lib/core/live-state/objects';
import { HOUR, MINUTE, type Seconds } from '@/lib/core/time/time';
import { moduleOfRelease } from '@/lib/core/workloads/ownership';
import type { Resource } from '@/lib/core/workloads/resource';
import { resourceOf } from './lists';
import {
  type Candidate,
  isAwaited,
  isRunnerModule,
  type Placed,
  unknownRunnerModules,
  type WatchedCluster,
} from './watched-cluster';

/** AWS refuses a machine whose clock is further off, so a record that seems to be was copied or restored. */
const LARGEST_CLOCK_LAG = 15 * MINUTE;
/** OSDC's scripts wait this long for a rollout, at most. */
const LONGEST_ROLLOUT = 15 * MINUTE;
/** In CI, a deploy of `base` leaves no record until it has finished. */
const UNSEEN_BASE = HOUR;

/** EKS's own add-ons live in kube-system too. */
const isInstalledByDeploys = ({ object, claimed }: Placed): boolean =>
  claimed || !SHARED_NAMESPACES.includes(object.namespace);

function undoOf(placed: Placed): Undo {
  const { kind, managers } = placed.object;
  if (!isInstalledByDeploys(placed)) return null;
  if (!managers.some(({ manager }) => manager === HELM)) return 'deploy';
  // Helm 3 patches a custom resource from manifest to manifest, and never looks at the object.
  return kind === 'AutoscalingRunnerSet' ? 'reinstall' : 'forced-deploy';
}

/** The fields that someone has edited, with any tool that no deploy uses on that object. */
function edits({ placed, cluster }: WatchedCluster): Candidate[] {
  return placed.flatMap((each) => {
    const { object, module } = each;
    return handEditsOf(object, cluster).map((edit): Candidate => {
      const change = { object: nameOf(object), release: object.release, tool: toolOf(edit), fields: edit.specFields };
      return {
        subject: `${object.namespace}/${nameOf(object)} ${edit.manager}`,
        finding: {
          kind: 'changed-by-hand',
          module,
          ...change,
          undo: undoOf(each),
          since: edit.at,
          restsOn: resourceOf(object),
        },
        tentative: false,
      };
    });
  });
}

/** One use of helm or `kubectl apply`, by a deploy or not. */
interface Write {
  module: string;
  namespace: string;
  object: string;
  release: string | null;
  at: Seconds;
  restsOn: Resource[];
}

function writesOf({ placed, objects, tenants, cluster }: WatchedCluster): Write[] {
  const entries = placed.filter(isInstalledByDeploys).flatMap(({ object, module }) => {
    const edited = handEditsOf(object, cluster);
    return object.managers.flatMap((entry): Write[] => {
      if (!isDeployTool(entry) || entry.at === null || edited.includes(entry)) return [];
      const release = entry.manager === HELM ? (object.release ?? object.name) : null;
      const name = release ? `release/${release}` : nameOf(object);
      return [
        { module, namespace: object.namespace, object: name, release, at: entry.at, restsOn: resourceOf(object) },
      ];
    });
  });
  const revisions = objects.revisions.flatMap(({ namespace, release, at }): Write[] => {
    const module = moduleOfRelease(tenants, release);
    return module ? [{ module, namespace, object: `release/${release}`, release, at, restsOn: ['secrets'] }] : [];
  });
  return [...entries, ...revisions];
}

/** How far the clock that dated an attempt was behind the cluster's. Only a module's newest finish tells. */
function clockLagOf({ finishTimes }: WatchedCluster, { module, finishedAt }: Attempt): number | null {
  const finish = finishTimes.find(({ step }) => step === module);
  if (!finish || finishedAt === null || Math.abs(finish.at - finishedAt) > SCOPE_TOLERANCE) return null;
  const lag = finish.storedAt - finishedAt;
  return Math.abs(lag) <= LARGEST_CLOCK_LAG ? lag : null;
}

/** Whether the attempt was under way at `at`, a time by the cluster's clock. */
function wasUnderWay(watched: WatchedCluster, attempt: Attempt, at: Seconds, next: Attempt | undefined): boolean {
  const { startedAt, finishedAt } = attempt;
  const end = finishedAt ?? Math.min(startedAt + LONGEST_JOB, next?.startedAt ?? Infinity);
  const newest = watched.finishTimes.find(({ step }) => step === attempt.module);
  // Whatever its clock said, an attempt was over when the cluster stored a later finish of its module.
  if (newest && finishedAt !== null && finishedAt <= newest.at && newest.storedAt < at) return false;
  const lag = clockLagOf(watched, attempt);
  if (lag === null) return startedAt - CLOCK_TOLERANCE <= at && at <= end + CLOCK_TOLERANCE;
  // The lag includes the seconds that storing the finish took, so the start may have been that much earlier.
  return startedAt + lag - SCOPE_TOLERANCE <= at && at <= end + lag;
}

/** A full deploy that was under way at `at` went past the module, and none of the module's own records tells of it. */
function lostRecordsOf(module: string, run: Run, at: Seconds, { cluster }: WatchedCluster): boolean {
  return (
    run.extent !== 'nothing' &&
    run.startedAt <= at &&
    at <= run.lastActivityAt &&
    !run.attempts.some((attempt) => attempt.module === module) &&
    !modulesNotReached(run, cluster.spec.modules).includes(module)
  );
}

/** The module's last deploy before then may be one that a wrong clock has dated. */
function mayBeMisdated({ cluster, history }: WatchedCluster, module: string, at: Seconds): boolean {
  const skew = cluster.findings.find(({ kind, modules }) => kind === 'clock-skew' && modules.includes(module));
  return !!skew && !history.recorded(module).some(({ startedAt }) => (skew.at ?? 0) < startedAt && startedAt <= at);
}

/** A deploy was at the module then, or our history can't rule one out. */
export function mayBeDeploy(watched: WatchedCluster, module: string, at: Seconds): boolean {
  const { history, cluster } = watched;
  const modules = [module, ...(isRunnerModule(module) ? unknownRunnerModules(watched) : [])];
  const during = (name: string): boolean =>
    history.recorded(name).some((attempt, index, all) => wasUnderWay(watched, attempt, at, all[index + 1]));
  return (
    modules.some(during) ||
    history.fullDeploys.some((run) => lostRecordsOf(module, run, at, watched)) ||
    at < (history.recorded(module)[0]?.startedAt ?? Infinity) ||
    cluster.cells.some((cell) => cell.module === module && cell.state === 'unknown') ||
    mayBeMisdated(watched, module, at) ||
    gapsWithin(watched.gaps(), { module, from: at, to: at }).length > 0
  );
}

/** A deploy whose start record was lost shows only once it finishes, so its writes get that long. */
function mayYetBeRecorded(watched: WatchedCluster, module: string, at: Seconds): boolean {
  const wait = module === BASE ? UNSEEN_BASE : LONGEST_ROLLOUT + MINUTE;
  return watched.now - at < wait || isAwaited(watched, (each) => each === module);
}

/** The deploys' own tools, used when no deploy was. */
function unrecordedWrites(watched: WatchedCluster): Candidate[] {
  const { history } = watched;
  return [...groupBy(writesOf(watched), ({ namespace, object }) => `${namespace}/${object}`)].flatMap(
    ([subject, all]) => {
      const { module, object, release, at, restsOn } = all.reduce((a, b) => (b.at > a.at ? b : a));
      // A later deploy makes it as declared, or finds it so. Harbor's looks at its own inputs alone, unless forced.
      const needsForce = module === BASE && release !== null;
      const good = history.good(module);
      const deployedSince = !!good && good.startedAt + (clockLagOf(watched, good) ?? 0) > at;
      if ((deployedSince && !needsForce) || mayBeDeploy(watched, module, at)) return [];
      const change = { object, release, tool: release ? HELM : 'kubectl apply', fields: [] };
      const undo = needsForce ? 'forced-deploy' : 'deploy';
      return {
        subject,
        finding: { kind: 'changed-by-hand', module, ...change, undo, since: at, restsOn },
        tentative: !deployedSince && mayYetBeRecorded(watched, module, at),
      };
    },
  );
}

export function changedByHand(watched: WatchedCluster): Candidate[] {
  return [...edits(watched), ...unrecordedWrites(watched)];
}
