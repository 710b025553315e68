import { BASE, type DeployEvent } from '@/lib/core/audit-log/event';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { DAY, HOUR, MINUTE, type Seconds } from '@/lib/core/time/time';
import type { Write } from './audit-log';
import { CAST, isInStory, NEVER_DEPLOYED } from './clusters';
import { FAILURE_CAUSES } from './failure-causes';
import { type Random, randomFor } from './random';
import { deployAll, deployStep, endOf, fromCi, fromLaptop } from './recipes';
import { type DemoRepository, FIX_BRANCH, mainAt, RELEASE_AGE, RELEASE_INTERVAL, TRIAL_BRANCH } from './repository';

/** What the whole story follows from. */
export interface World {
  seed: number;
  /** When the demo starts. */
  origin: Seconds;
  days: number;
  clusters: ClusterSpec[];
  repository: DemoRepository;
}

const FALLIBLE: [string, ...string[]] = [BASE, ...[...FAILURE_CAUSES.keys()].filter((step) => step !== BASE)];

/** Releases count back from the newest, which is number 0. */
function release({ origin, repository }: World, number: number): { at: Seconds; sha: string } {
  const at = origin - RELEASE_AGE - number * RELEASE_INTERVAL;
  return { at, sha: mainAt(repository, at).sha };
}

function modulesIn({ id, modules }: ClusterSpec, releaseNumber: number): string[] {
  const dropped = id === CAST.rolledBack && releaseNumber >= 3 ? ['cache-enforcer'] : [];
  return [...(modules ?? []).filter((module) => module !== NEVER_DEPLOYED), ...dropped];
}

/** CI deploys each release to staging at once and to prod later, and tries again after a failure. */
function olderRelease(world: World, cluster: ClusterSpec, number: number, random: Random): DeployEvent[] {
  const { at, sha } = release(world, number);
  const who = fromCi(cluster.id === CAST.rolledBack && number >= 10 ? 'ci-prod-west' : cluster.id, sha);
  const modules = modulesIn(cluster, number);
  const start = at + (cluster.environment === 'staging' ? random.between(300, HOUR) : random.between(4 * HOUR, DAY));
  const failAt = random.chance(0.1) ? random.pick(FALLIBLE) : undefined;
  const { events } = deployAll(who, modules, start, random, failAt);
  if (!failAt) return events;
  return [...events, ...deployAll(who, modules, endOf(events) + random.between(20 * MINUTE, 3 * HOUR), random).events];
}

/** From a laptop whose current context was the baseline cluster, one commit after the release, which changes nothing there. */
function laptopDeploy(world: World): ReturnType<typeof deployAll> {
  const at = world.origin - 4 * HOUR;
  const who = fromLaptop(CAST.workbench, mainAt(world.repository, at).sha, 'dev-a');
  const modules = world.clusters.find(({ id }) => id === CAST.workbench)?.modules;
  return modules ? deployAll(who, modules, at, randomFor(world.seed, 'laptop')) : { early: [], events: [] };
}

function newestRelease(world: World, cluster: ClusterSpec, random: Random): DeployEvent[] {
  const { at, sha } = release(world, 0);
  const usually =
    at + (cluster.environment === 'staging' ? random.between(300, HOUR) : random.between(3 * HOUR, 4 * HOUR));
  const deploy = (start: Seconds, failAt?: string): DeployEvent[] =>
    deployAll(fromCi(cluster.id, sha), modulesIn(cluster, 0), start, random, failAt).events;

  switch (cluster.id) {
    case CAST.deploying:
    case CAST.next:
    case CAST.lost:
      return [];
    case CAST.workbench:
      return laptopDeploy(world).events;
    case CAST.failed:
      return deploy(world.origin - 80 * MINUTE, 'monitoring');
    case CAST.killed: {
      // CI would have reported its end.
      const { events } = deployAll(fromLaptop(cluster.id, sha, 'dev-b'), modulesIn(cluster, 0), usually, random);
      return events.slice(0, events.findIndex(({ name }) => name === 'logging') + 1);
    }
    default:
      return deploy(usually, !isInStory(cluster.id) && random.chance(0.01) ? random.pick(FALLIBLE) : undefined);
  }
}

/** So many tries from a branch that the module's history overflows before anyone reads it. */
function trials(world: World, random: Random): Write[] {
  const who = fromLaptop(CAST.workbench, world.repository.branches.get(TRIAL_BRANCH) ?? '', 'dev-b', TRIAL_BRANCH);
  const start = release(world, 1).at - 2 * DAY + HOUR;
  return Array.from({ length: 28 }, (_, n) =>
    deployStep(who, 'arc-runners', start + n * 15 * MINUTE, random, n % 9 === 4),
  )
    .flat()
    .map((event, index) => ({ ...event, unwatched: index > 0 }));
}

/** What people did by hand. */
function byHand(world: World, { id }: ClusterSpec, random: Random): Write[] {
  const { origin, repository } = world;
  const before = release(world, 1);
  switch (id) {
    case CAST.baseline:
      return laptopDeploy(world).early;
    case CAST.workbench: {
      const fix = fromLaptop(id, repository.branches.get(FIX_BRANCH) ?? '', 'dev-c', FIX_BRANCH);
      return [
        ...trials(world, random),
        ...deployStep(fix, 'buildkit', origin - 2 * HOUR, random),
        ...deployStep(fromLaptop(id, 'unknown', 'dev-d', 'unknown'), 'zombie-cleanup', origin - 95 * MINUTE, random),
      ];
    }
    case CAST.killed:
      return deployStep(fromLaptop(CAST.baseline, before.sha, 'dev-d'), 'keda', before.at + DAY, random);
    case CAST.deploying: {
      const fix = fromLaptop(id, repository.branches.get(FIX_BRANCH) ?? '', 'dev-c', FIX_BRANCH);
      return deployStep(fix, 'buildkit', origin - 3 * HOUR, random);
    }
    case CAST.rolledBack: {
      // The controller goes back to the older chart, and its runner sets don't.
      const oncall = fromLaptop(id, before.sha, 'oncall', 'detached');
      return [
        ...deployStep(oncall, 'logging', origin - 100 * MINUTE, random),
        ...deployStep(oncall, 'arc', origin - 90 * MINUTE, random),
      ];
    }
    case CAST.next:
      return deployStep(fromLaptop(id, before.sha, 'oncall'), 'keda', before.at + 2 * DAY, random).map(
        (event, index) => ({
          ...event,
          garbled: index === 0,
        }),
      );
    default:
      return [];
  }
}

/** All that was written to one cluster before the demo began, in order. */
export function pastOf(world: World, cluster: ClusterSpec): Write[] {
  const random = randomFor(world.seed, 'past', cluster.id);
  const releases = Math.floor((world.days * DAY) / RELEASE_INTERVAL);
  const older = Array.from({ length: releases - 1 }, (_, n) => olderRelease(world, cluster, n + 1, random));
  return [...older, newestRelease(world, cluster, random), byHand(world, cluster, random)]
    .flat()
    .sort((a, b) => a.at - b.at);
}
