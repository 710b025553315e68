import pLimit from 'p-limit';
import { log } from '@/lib/adapters/log/log';
import { attemptInQuestion, type Run, timeOf } from '@/lib/core/audit-log/run';
import { remember } from '@/lib/core/collections/remember';
import type { PageContext } from '@/lib/core/document/page';
import { messageOf } from '@/lib/core/errors/errors';
import { HOUR, type Seconds } from '@/lib/core/time/time';
import type { Diagnosis } from '@/lib/core/workloads/diagnosis';
import type { Target } from '@/lib/core/workloads/target';
import type { KeptDiagnoses } from './kept';
import { diagnose, unseen } from './rules/diagnose';
import { type DiagnosisNeeds, obstacleTo, targetFor } from './targets';

/** A cluster forgets its events after about this long, and a later look is no longer of the failure. */
const EVENTS_LAST = HOUR;
const SHARED_FOR_MS = 10_000;
const LOOKS_AT_ONCE = 8;
/** How many looks are held for the pages that show them. */
const MOST_SHOWN = 200;
/** After a look that showed nothing, the waits before each further one. */
const RETRY_AFTER_MS = [30_000, 300_000];

/** A look from before a failure mustn't pass for one after it. */
function occasionOf({ cluster, module, attempt }: Target): string {
  return JSON.stringify([cluster.id, module, attempt?.status, attempt && timeOf(attempt)]);
}

export class Diagnoser {
  private readonly shown = new Map<string, Promise<Diagnosis>>();
  private readonly checks = new Map<string, Promise<Diagnosis>>();
  private readonly tries = new Map<string, { count: number; nextAt: number; failedAt: Seconds }>();
  private readonly limit = pLimit(LOOKS_AT_ONCE);
  private readonly closed = new AbortController();

  constructor(
    private readonly needs: DiagnosisNeeds,
    private readonly kept: KeptDiagnoses,
    private readonly serving: boolean,
  ) {
    if (!serving || needs.workloads.snapshotAt) return;
    const stopListening = needs.store.onChange(() => this.lookAtNewFailures());
    this.closed.signal.addEventListener('abort', stopListening);
    this.lookAtNewFailures();
  }

  /** The target as it is now. All who ask during a look, or soon after it, share it. */
  diagnose(target: Target): Promise<Diagnosis> {
    const { helm } = this.needs.settings().diagnosis;
    const obstacle = obstacleTo(this.needs, target);
    if (obstacle) return Promise.resolve(unseen(target, [obstacle]));
    const key = `${helm} ${occasionOf(target)}`;
    let check = this.checks.get(key);
    if (!check) {
      check = this.limit(() => this.check(target, helm)).finally(() =>
        setTimeout(() => this.checks.delete(key), SHARED_FOR_MS).unref(),
      );
      this.checks.set(key, check);
    }
    return check;
  }

  /** The look that a page shows: a new one for a file, and for a browser the one that it asked for by name, if any. */
  forPage(target: Target, { paper, look }: PageContext): Promise<Diagnosis> | null {
    if (paper) return this.diagnose(target);
    if (!look) return null;
    const [oldest] = this.shown.keys();
    if (oldest && this.shown.size > MOST_SHOWN) this.shown.delete(oldest);
    return remember(this.shown, `${look} ${occasionOf(target)}`, () => this.diagnose(target));
  }

  /** What was seen soon after the run failed, if anything was. */
  keptFor(run: Run): Diagnosis | null {
    const attempt = attemptInQuestion(run);
    const cluster = this.needs.store.moment().spec(run.cluster);
    if (!cluster || attempt?.status !== 'failed') return null;
    const { workloads } = this.needs;
    if (!workloads.snapshotAt) return this.kept.find(cluster, attempt);
    const target = { ...targetFor(this.needs, cluster.id, attempt.module), attempt, run, previous: null };
    return diagnose(workloads.snapshotAt(target, timeOf(attempt)), target);
  }

  close(): void {
    this.closed.abort();
    this.kept.save();
  }

  private async check(target: Target, helm: boolean): Promise<Diagnosis> {
    const now = this.needs.store.now();
    const { workloads } = this.needs;
    const { signal } = this.closed;
    const snapshot = signal.aborted ? null : workloads.snapshot(target, { now, helm, signal });
    if (!snapshot) return unseen(target, [`${target.cluster.id} is no longer being read.`]);
    const diagnosis = diagnose(await snapshot, target);
    const { attempt } = target;
    if (this.serving && !signal.aborted && attempt && diagnosis.takenAt !== null && this.awaitsDiagnosis(target)) {
      this.kept.add(attempt, diagnosis);
      this.needs.store.changed();
    }
    return diagnosis;
  }

  /** Its newest attempt has just failed, nothing has been deployed over it, and nothing is kept of it. */
  private awaitsDiagnosis({ cluster, module, attempt }: Target): boolean {
    if (attempt?.status !== 'failed' || this.needs.store.now() - timeOf(attempt) > EVENTS_LAST) return false;
    const latest = this.needs.store.moment().history(cluster.id)?.latest(module);
    return Boolean(latest && latest.startedAt <= timeOf(attempt)) && !this.kept.find(cluster, attempt);
  }

  private lookAtNewFailures(): void {
    this.kept.save();
    if (!this.needs.settings().diagnosis.automatic) return;
    const since = this.needs.store.now() - EVENTS_LAST;
    for (const [key, { failedAt }] of this.tries) if (failedAt < since) this.tries.delete(key);
    for (const { id, failures } of this.needs.store.moment().fleet().clusters) {
      for (const { step, at } of failures.filter((failure) => failure.at >= since)) {
        this.lookAtFailure(id, step, at).catch((error: unknown) =>
          log.warn(`Diagnosing ${step} on ${id} failed: ${messageOf(error)}`),
        );
      }
    }
  }

  private async lookAtFailure(cluster: string, step: string, failedAt: Seconds): Promise<void> {
    const key = JSON.stringify([cluster, step, failedAt]);
    const { count, nextAt } = this.tries.get(key) ?? { count: 0, nextAt: 0 };
    if (performance.now() < nextAt) return;
    const target = targetFor(this.needs, cluster, step);
    if (obstacleTo(this.needs, target)) return;
    const wanted = this.awaitsDiagnosis(target);
    const wait = (wanted && RETRY_AFTER_MS[count]) || Infinity;
    this.tries.set(key, { count: count + 1, nextAt: performance.now() + wait, failedAt });
    if (wanted) await this.diagnose(target);
  }
}
