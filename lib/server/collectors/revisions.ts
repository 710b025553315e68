import type { Corrections } from '@/lib/adapters/archive/corrections';
import type { Seconds } from '@/lib/core/time/time';

/** Follows the imports and retractions in the archive, whichever process makes them. */
export class Revisions {
  /** Grows each time that records are taken back or restored. */
  retractions = 0;
  /** The ids of CI's jobs that are taken back. */
  retractedJobs: ReadonlySet<number> = new Set();
  /** Per cluster, when it had last been seen before this process began. */
  readonly seenBeforeStart = new Map<string, Seconds>();
  private last = 0;
  private readonly listeners: ((step: 'before' | 'after') => void)[] = [];

  constructor(
    private readonly corrections: Corrections | null,
    private readonly reload: (cluster: string) => void,
  ) {
    for (const { id, kind } of corrections?.revisionsAfter(0) ?? []) {
      this.last = id;
      if (kind !== 'import') this.retractions = id;
    }
    if (corrections) this.retractedJobs = corrections.retractedJobs();
  }

  /** Anything was ever imported or retracted. */
  get any(): boolean {
    return this.last > 0;
  }

  /** Nothing else changes between the two calls, so a listener can tell what the retraction alone did. */
  aroundRetraction(listener: (step: 'before' | 'after') => void): void {
    this.listeners.push(listener);
  }

  catchUp(): void {
    for (const { id, cluster, kind } of this.corrections?.revisionsAfter(this.last) ?? []) {
      const listeners = kind === 'import' ? [] : this.listeners;
      for (const listener of listeners) listener('before');
      if (this.corrections) this.retractedJobs = this.corrections.retractedJobs();
      this.reload(cluster);
      this.last = id;
      if (kind !== 'import') this.retractions = id;
      for (const listener of listeners) listener('after');
    }
  }
}
