import { clusterNamed, type ClusterSpec } from '@/lib/core/catalogue/cluster';
import { FleetMoment, type MomentInput } from '@/lib/core/fleet/fleet-moment';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { DAY, HOUR } from '@/lib/core/time/time';
import type { DeployEvent } from './event';
import { FleetLog } from './fleet-log';

/** Stories count their seconds from here: 2026-01-01. */
export const T0 = 1_767_225_600;
export const MODULES = ['arc', 'arc-runners', 'logging'];

const NO_PROBLEMS: string[] = [];

export interface Deed {
  cluster?: string;
  user?: string;
  commit?: string;
  branch?: string;
}

type Outcome = 'completed' | 'failed' | 'killed';

export function pair(
  scope: DeployEvent['scope'],
  name: string,
  at: number,
  took: number,
  outcome: Outcome,
  deed: Deed = {},
) {
  const shared = { scope, name, cluster: 'staging', user: 'runner', commit: 'aaaaaaa', branch: 'main', ...deed };
  const start: DeployEvent = { ...shared, at: T0 + at, status: 'started', duration: null };
  return outcome === 'killed' ? [start] : [start, { ...shared, at: T0 + at + took, status: outcome, duration: took }];
}

/** What `just deploy-module` or `just deploy-base` writes. The module scope begins at `at + 2`. */
export function step(
  module: string,
  at: number,
  outcome: Outcome = 'completed',
  deed: Deed = {},
  took = 60,
): DeployEvent[] {
  if (module === 'base') return pair('cmd', 'deploy-base', at, took + 4, outcome, deed);
  return [
    ...pair('cmd', `deploy-module-${module}`, at, took + 4, outcome, deed),
    ...pair('module', module, at + 2, took, outcome, deed),
  ];
}

/** What `just deploy` writes: a step every 70 s, up to the one that `ends` it. CI loses the first two starts. */
export function fullDeploy(at: number, options: Deed & { ends?: [string, Outcome]; ci?: boolean } = {}): DeployEvent[] {
  const { ends: [last, outcome] = ['logging', 'completed'], ci, ...deed } = options;
  const plan = ['base', ...MODULES];
  const steps = plan.slice(0, plan.indexOf(last) + 1);
  const events = [
    ...pair('cmd', 'deploy', at, steps.length * 70, outcome, deed),
    ...steps.flatMap((module, n) => step(module, at + 2 + n * 70, module === last ? outcome : 'completed', deed)),
  ];
  return events.filter(({ name, status }) => !(ci && status === 'started' && /^deploy(-base)?$/.test(name)));
}

export interface Setting {
  /** In story seconds. */
  now?: number;
  at?: number;
  /** Per cluster: when it was last read, or null for never. Default: now. */
  seen?: Record<string, number | null>;
  clusters?: (Partial<ClusterSpec> & { id: string })[];
  /** In place of `clusters`, so that moments can share what was decided. */
  specs?: ClusterSpec[];
  retired?: string[];
  repo?: Partial<RepoFacts>;
  ci?: CiSource;
  acknowledgements?: MomentInput['acknowledgements'];
  findingRules?: FindingRule[];
}

function specsOf({ specs, clusters = [{ id: 'staging' }, { id: 'prod' }] }: Setting): ClusterSpec[] {
  return specs ?? clusters.map((spec) => ({ ...clusterNamed(spec.id), modules: MODULES, ...spec }));
}

export function emptyLog(setting: Setting = {}): FleetLog {
  const log = new FleetLog();
  const described = (spec: ClusterSpec) => ({ spec, moduleLists: [] });
  log.configure(specsOf(setting).map(described), (setting.retired ?? []).map(clusterNamed).map(described));
  return log;
}

export function momentOfLog(log: FleetLog, setting: Setting = {}): FleetMoment {
  const { now = DAY, at, seen = {}, retired = [] } = setting;
  const clusters = [...specsOf(setting), ...retired.map(clusterNamed)].map((spec) => {
    const last = seen[spec.id] === undefined ? now : seen[spec.id];
    const lists = { moduleLists: [], coverage: [], watched: [], runnerImages: [], problems: NO_PROBLEMS };
    return {
      access: last === now ? ('live' as const) : last === null ? ('no-access' as const) : ('unreachable' as const),
      reason: null,
      retired: retired.includes(spec.id),
      log: log.log(spec.id)!,
      memory: { spec, observedAt: last === null ? null : T0 + last, importedAt: null, ...lists },
    };
  });
  const unanswered = {
    drift: () => null,
    isAncestor: () => null,
    isListed: () => null,
    isOnMain: () => null,
    describe: () => null,
    main: () => null,
  };
  const repo = setting.repo ? { ...unanswered, ...setting.repo, version: 0 } : null;
  return new FleetMoment({
    asOf: T0 + (at ?? now),
    past: at !== undefined,
    clusters,
    staleAfter: HOUR,
    repo,
    ci: setting.ci,
    acknowledgements: setting.acknowledgements,
    findingRules: setting.findingRules,
  });
}

/** A plain list is read from the clusters that its events name; a record gives each source's events. */
export function momentOf(events: DeployEvent[] | Record<string, DeployEvent[]>, setting: Setting = {}): FleetMoment {
  const log = emptyLog(setting);
  if (Array.isArray(events)) for (const event of events) log.add(event.cluster, [event]);
  else for (const [source, read] of Object.entries(events)) log.add(source, read);
  return momentOfLog(log, setting);
}

/** Oldest first. */
export const runsIn = (moment: FleetMoment) => moment.runs({ limit: 1000 }).runs.reverse();

export const cellIn = (moment: FleetMoment, module: string, cluster = 'staging') =>
  moment.state(cluster)!.cells.find((cell) => cell.module === module);
