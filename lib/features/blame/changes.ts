import { timeOf } from '@/lib/core/audit-log/run';
import { remember } from '@/lib/core/collections/remember';
import { arrivalOf, audienceOf, type Concerned } from '@/lib/core/fleet/arrival';
import type { Cell } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { effectiveValue, listsCluster, idIn, settingOf } from '@/lib/core/git/config-keys';
import { moduleListedBy } from '@/lib/core/catalogue/derived-keys';
import { fileVerb } from '@/lib/core/git/edit-words';
import type { FileEdit } from '@/lib/core/git/file-edits';
import { FixTracer } from '@/lib/core/git/fix-tracer';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { type ValueEdit, valueText } from '@/lib/core/git/value-edits';
import type { Seconds } from '@/lib/core/time/time';
import type { FileHistory, StepChange, Step } from './file-histories';
import type { Subject } from './subject';

export const ARRIVAL_STATES = ['arrived', 'partly', 'not-yet', 'not-needed', 'unknown'] as const;

/** How one change stands on one cluster. */
export interface Arrival {
  cluster: string;
  state: (typeof ARRIVAL_STATES)[number];
  /** When the last of its modules got it. */
  since: Seconds | null;
  orEarlier: boolean;
  runId: string | null;
  /** The same deploy brought a later change of the key, so the cluster never had this value. */
  overtaken: boolean;
  why: string | null;
  modules: { module: string; since: Seconds | null }[];
}

/** One key that a commit changed, or with no `value` the file as a whole. */
export interface Edited {
  step: Step;
  file: FileHistory;
  edit: FileEdit;
  value: ValueEdit | null;
}

export interface Change extends Edited {
  commit: CommitInfo;
  /** The default that an override took the place of, or gave way to. */
  fallback: string | null;
  clusters: Arrival[];
}

const ASKING = "Git hasn't answered yet.";
const NOT_READ = 'No deploy of a module is known to apply this key.';

/** Newest first, up to the commit of that generation. */
export function editsOf({ parts }: Subject, generation: number): Edited[] {
  const all = [...parts].flatMap(([file, keys]) =>
    file.edits.flatMap(({ step, edit }): Edited[] => {
      if (step.commit.generation > generation) return [];
      const values = (edit.values ?? []).filter(({ key }) => keys?.has(key) ?? true);
      const isWhole = keys === null && fileVerb(edit) !== null && (values.length === 0 || edit.formerPath !== null);
      return [...(isWhole ? [null] : []), ...values].map((value) => ({ step, file, edit, value }));
    }),
  );
  return all.sort((a, b) => b.step.commit.generation - a.step.commit.generation);
}

function arrivalOn(moment: FleetMoment, tracer: FixTracer, { cluster, doubt }: Concerned, cells: Cell[]): Arrival {
  const found = cells.map((cell) => ({
    cell,
    first: cell.state === 'unknown' ? null : arrivalOf(moment, tracer, cell),
  }));
  const modules = found.map(({ cell, first }) => ({ module: cell.module, since: first && timeOf(first.attempt) }));
  const without = (state: Arrival['state'], why: string | null = null): Arrival => {
    return { cluster, state, since: null, orEarlier: false, runId: null, overtaken: false, why, modules };
  };
  if (cells.length === 0) return without('unknown', NOT_READ);

  let lacks = false;
  for (const { state, why, good, module } of found.flatMap(({ cell, first }) => (first ? [] : cell))) {
    if (state === 'unknown') return without('unknown', why);
    const presence = good && tracer.presence(cluster, module, good.commit);
    if (presence && presence.state !== 'known') return without('unknown', 'why' in presence ? presence.why : ASKING);
    lacks ||= presence?.value !== 'not-needed';
  }
  const firsts = found.flatMap(({ first }) => first ?? []).sort((a, b) => timeOf(a.attempt) - timeOf(b.attempt));
  const last = firsts.at(-1);
  if (lacks) return doubt ? without('unknown', doubt) : without(last ? 'partly' : 'not-yet');
  if (!last) return without('not-needed');
  const { attempt, orEarlier } = last;
  return { ...without('arrived'), since: timeOf(attempt), orEarlier, runId: attempt.runId };
}

/** Tells, for the edits of one commit, whom each concerns and when they got it. */
function tracing(
  facts: GitFacts,
  moment: FleetMoment,
  step: Step,
  stepChange: StepChange,
  today: unknown,
): (edited: Edited) => Change {
  const { inputs, reader } = facts;
  const { change, config } = stepChange;
  const tracer = new FixTracer(facts, step.commit, change);
  const { clusters } = audienceOf(moment, tracer, config);
  const arrivals = new Map<string, Arrival>();
  const on = (concerned: Concerned, cells: Cell[]): Arrival =>
    remember(arrivals, [concerned.cluster, ...cells.map(({ module }) => module)].join(), () =>
      arrivalOn(moment, tracer, concerned, cells),
    );
  const before = change.config && 'before' in change.config ? change.config.before : config;

  const ofFile = ({ path, formerPath }: FileEdit): Arrival[] => {
    const reads = ({ module }: Cell): boolean =>
      inputs.readsFile(module, path) || inputs.readsFile(module, formerPath ?? path);
    return clusters.flatMap((concerned) => {
      const cells = concerned.cells.filter(reads);
      return cells.length > 0 ? on(concerned, cells) : [];
    });
  };
  const ofKey = ({ key, cluster }: ValueEdit): Arrival[] =>
    clusters.flatMap((concerned) => {
      const names = facts.namesOf(concerned.cluster);
      if (cluster !== null && idIn(config, names) !== cluster) return [];
      // A cluster that came later has the default too, unless it overrides that.
      if (!listsCluster(config, names) && effectiveValue(today, names, key).isOwn) return [];
      const [was, is] = [effectiveValue(before, names, key), effectiveValue(config, names, key)];
      const isSame = moduleListedBy(key) === null && JSON.stringify(was.value) === JSON.stringify(is.value);
      const isNew = listsCluster(config, names) && !listsCluster(before, names);
      if ((isSame && !isNew) || (cluster === null && is.isOwn)) return [];
      const reads = ({ module }: Cell): boolean => inputs.readsKey(module, key);
      return on(concerned, concerned.cells.filter(reads));
    });

  return (edited) => {
    const { edit, value } = edited;
    const isConfig = edit.path === reader.source.configFile;
    const nobody = { id: '', aliases: [], clusterName: null };
    const isSwap = value?.cluster && (value.from === null || value.to === null);
    const fallback = isSwap ? effectiveValue(value.from === null ? before : config, nobody, value.key).value : null;
    return {
      ...edited,
      commit: facts.info(step.commit),
      fallback: value && valueText(value.key, fallback),
      clusters: !isConfig ? ofFile(edit) : value ? ofKey(value) : [],
    };
  };
}

/** `today` is the clusters file at main's tip. */
export function tracedChanges(
  facts: GitFacts,
  moment: FleetMoment,
  edits: readonly Edited[],
  stepChanges: ReadonlyMap<Step, StepChange>,
  today: unknown,
): Change[] {
  const tracers = new Map<Step, (edited: Edited) => Change>();
  const later = new Map<FileHistory, Map<string, { step: Step; modules: Arrival['modules'] }>>();
  return edits.map((edited) => {
    const { step, file, value } = edited;
    const change = remember(tracers, step, () =>
      tracing(facts, moment, step, stepChanges.get(step) as StepChange, today),
    )(edited);
    if (!value) return change;
    const nextOf = remember(later, file, () => new Map<string, { step: Step; modules: Arrival['modules'] }>());
    const clusters = change.clusters.map((arrival) => {
      const { cluster, since, orEarlier, modules } = arrival;
      const place = `${cluster} ${settingOf(value.key)}`;
      const next = nextOf.get(place);
      if (next?.step === step) return arrival;
      nextOf.set(place, { step, modules });
      const cameWithNext = (own: Arrival['modules'][number]): boolean =>
        next?.modules.some((one) => one.module === own.module && one.since === own.since) ?? false;
      return since !== null && !orEarlier && modules.every(cameWithNext) ? { ...arrival, overtaken: true } : arrival;
    });
    return { ...change, clusters };
  });
}
