import { timeOf } from '@/lib/core/audit-log/run';
import { runnerPlaceKey } from '@/lib/core/catalogue/derived-keys';
import { remember } from '@/lib/core/collections/remember';
import { cellSince } from '@/lib/core/fleet/cell-since';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { type KeyChange, resolvedKeys } from '@/lib/core/git/config-keys';
import type { FixTracer } from '@/lib/core/git/fix-tracer';
import type { GitFacts } from '@/lib/core/git/git-facts';
import { DAY, type Seconds } from '@/lib/core/time/time';

/** Worst first. `earlier`: it ran there, and no longer does. `no-staging`: no module of staging's shares it. */
export const STAGING_STATES = ['never', 'unknown', 'earlier', 'running', 'no-staging'] as const;

/** Where a change has run on staging for longest, without a break. */
export interface Soak {
  cluster: string;
  runId: string;
  since: Seconds;
  orEarlier: boolean;
  /** Up to when that cluster was last seen. */
  seconds: number;
}

export interface StagingRecord {
  state: (typeof STAGING_STATES)[number];
  soak: Soak | null;
}

/** The merge queue deploys a pull request before it is merged, and so before its commit's time. */
const QUEUE_LEAD = DAY;

/** The worst of several; of those that run, the one that has run for the shortest time. */
export function worstOf<One extends StagingRecord>(records: readonly One[]): One | undefined {
  const rank = ({ state }: One): number => STAGING_STATES.indexOf(state);
  return records.toSorted((a, b) => rank(a) - rank(b) || (a.soak?.seconds ?? 0) - (b.soak?.seconds ?? 0))[0];
}

/** Tells what staging has run of one commit's change. */
export class StagingTracer {
  private readonly staging: ClusterState[];
  private readonly records = new Map<string, StagingRecord>();

  constructor(
    private readonly facts: GitFacts,
    private readonly moment: FleetMoment,
    private readonly tracer: FixTracer,
    private readonly committedAt: Seconds,
  ) {
    this.staging = moment.fleet().clusters.filter(({ environment }) => environment === 'staging');
  }

  /** For the change as it comes to one module of one prod cluster: its keys may be that cluster's own. */
  recordOf(cluster: string, module: string): StagingRecord {
    const own = this.recordFor(cluster, module);
    const standIn = own.state === 'no-staging' ? this.standInFor(cluster, module) : undefined;
    return standIn ? this.recordFor(cluster, standIn) : own;
  }

  /** A module of staging's that the commit changes in all the same ways, as through a template that both share. */
  private standInFor(cluster: string, module: string): string | undefined {
    const namesIn = (one: string): string[] =>
      this.facts.inputs.names(this.tracer.change, one, this.facts.namesOf(cluster));
    const changed = namesIn(module);
    const staged = this.staging.flatMap(({ cells }) => cells.filter(({ state }) => state !== 'removed'));
    const modules = [...new Set(staged.map((cell) => cell.module))];
    return changed.length ? modules.find((one) => changed.every((name) => namesIn(one).includes(name))) : undefined;
  }

  private recordFor(cluster: string, module: string): StagingRecord {
    const keys = this.keysFor(cluster, module);
    return remember(this.records, JSON.stringify([module, keys]), () => {
      const records = this.staging.flatMap((one) => this.recordOn(one, module, keys) ?? []);
      const [longest] = records.flatMap(({ soak }) => soak ?? []).sort((a, b) => b.seconds - a.seconds);
      if (longest) return { state: 'running', soak: longest };
      const best = (['earlier', 'unknown', 'never'] as const).find((one) => records.some(({ state }) => state === one));
      return { state: best ?? 'no-staging', soak: null };
    });
  }

  private recordOn({ id, cells, observedAt }: ClusterState, module: string, keys: KeyChange[]): StagingRecord | null {
    const cell = cells.find((one) => one.module === module && one.state !== 'removed');
    if (!cell) return null;
    if (cell.state === 'unknown') return { state: 'unknown', soak: null };
    const holds = (commit: string): boolean | null => this.holds(id, module, keys, commit);
    // Asked in one go, since the walk back would wait for git at every step.
    const recent = (this.moment.history(id)?.recorded(module) ?? [])
      .filter((attempt) => attempt.status === 'completed' && timeOf(attempt) >= this.committedAt - QUEUE_LEAD)
      .map(({ commit }) => holds(commit));
    const first = cellSince(this.moment, cell, holds);
    if (!first) {
      const isUnknown = cell.good !== null && holds(cell.good.commit) === null;
      return { state: isUnknown ? 'unknown' : recent.includes(true) ? 'earlier' : 'never', soak: null };
    }
    const { attempt, orEarlier } = first;
    const since = timeOf(attempt);
    const seconds = Math.max(0, (observedAt ?? since) - since);
    return { state: 'running', soak: { cluster: id, runId: attempt.runId, since, orEarlier, seconds } };
  }

  /** A value that the commit gives to prod counts also where staging had it before, as after a trial there. */
  private holds(cluster: string, module: string, keys: KeyChange[], commit: string): boolean | null {
    const { facts, tracer } = this;
    const own = this.keysFor(cluster, module);
    const others = keys.filter(({ key, after }) => !own.some((one) => one.key === key && one.after === after));
    if (others.length < keys.length || facts.inputs.files(tracer.change, module).length > 0) {
      const held = tracer.held(cluster, module, commit);
      if (!held || others.length === 0) return held;
    }
    // Staging's runners share another queue, so to have the same place in it is no trial.
    if (others.some(({ key }) => key === runnerPlaceKey(module))) return false;
    const config = facts.config(commit);
    if (config.state !== 'known') return null;
    const values = resolvedKeys(config.value, facts.namesOf(cluster));
    return others.length > 0 ? others.every(({ key, after }) => (values.get(key) ?? null) === after) : null;
  }

  private keysFor(cluster: string, module: string): KeyChange[] {
    return this.facts.inputs.keys(this.tracer.change, module, this.facts.namesOf(cluster));
  }
}
