import type { Archive } from '@/lib/adapters/archive/archive';
import { SenderLock } from '@/lib/adapters/archive/sender-lock';
import { log } from '@/lib/adapters/log/log';
import { messageOf } from '@/lib/core/errors/errors';
import type { Feature } from '@/lib/core/feature/feature';
import type { Seconds } from '@/lib/core/time/time';
import { Outbox } from './outbox';
import { newAlertMemory, review } from './rules/review';
import type { WebhookSettings } from './settings';
import { type AlertNeeds, Webhook } from './webhook';

export interface Alerts extends Feature {
  /** How many alerts wait for each webhook. */
  waiting: () => Map<string, number>;
  close(): Promise<void>;
}

/** Of the archive, by which an alert is told from the effect of a retraction. */
interface Revisions {
  readonly retractions: number;
  readonly seenBeforeStart: ReadonlyMap<string, Seconds>;
  aroundRetraction(listener: (step: 'before' | 'after') => void): void;
}

/** A large fleet changes many times a second, and an alert is in no such hurry. */
const REVIEW_EVERY_MS = 1000;

class Alerter implements Alerts {
  private webhooks: Webhook[] = [];
  private settings: WebhookSettings[] | null = null;
  private reconfiguring = Promise.resolve();
  private wasReady = false;
  /** Another server on this archive sends the alerts. */
  private standingBy = false;
  private timer: NodeJS.Timeout | null = null;
  private readonly stopListening: () => void;

  constructor(
    private readonly needs: AlertNeeds,
    private readonly outbox: Outbox,
    private readonly lock: SenderLock,
    private readonly revisions: Revisions,
  ) {
    revisions.aroundRetraction((step) => this.review(step === 'after'));
    this.stopListening = needs.store.onChange(() => {
      // History ends at the moment that every cluster has been tried, so that review can't wait.
      if (needs.store.ready && !this.wasReady) this.review();
      else this.timer ??= setTimeout(() => this.review(), REVIEW_EVERY_MS);
    });
    this.review();
  }

  readonly waiting = (): Map<string, number> =>
    new Map(this.settings?.map(({ name }) => [name, this.outbox.waiting(name).length]));

  async close(): Promise<void> {
    this.stopListening();
    this.cancelTimer();
    await this.reconfiguring;
    await Promise.all(this.webhooks.map((webhook) => webhook.close()));
    this.save();
    if (this.outbox.hasUnsaved)
      log.error("The archive can't be written, so the next start may repeat alerts or miss some.");
    this.lock.release();
  }

  private cancelTimer(): void {
    if (this.timer) clearTimeout(this.timer);
    this.timer = null;
  }

  /** Returns whether this server is the one to send. It asks again until it is. */
  private takeTurn(): boolean {
    const wasStandingBy = this.standingBy;
    this.standingBy = !this.lock.take();
    if (this.standingBy) {
      if (!wasStandingBy)
        log.info('Another server on this data folder sends the alerts. This one takes over when that stops.');
      this.timer = setTimeout(() => this.review(), REVIEW_EVERY_MS).unref();
      this.follow([], new Set());
    } else if (wasStandingBy) {
      this.outbox.load();
    }
    return !this.standingBy;
  }

  private review(justRetracted = false): void {
    const { needs, outbox, revisions } = this;
    const { webhooks, unreadableAfter } = needs.settings();
    const { ready } = needs.store;
    this.cancelTimer();
    this.wasReady = ready;
    if (!this.takeTurn()) return;
    for (const { webhook, alert } of outbox.follow(webhooks))
      log.warn({ webhook, alert: alert.id }, `Dropped the alert "${alert.title}": the webhook ${webhook} was removed.`);
    // With no webhook nothing is remembered, so adding one later is a first start.
    if (!webhooks.length) outbox.forgetClusters();
    const clusters = webhooks.length ? needs.store.moment().fleet().clusters : [];
    const now = needs.store.now();
    const { state: ci } = needs.store.moment().ci.status;
    for (const cluster of clusters) {
      const history = needs.store.moment().history(cluster.id);
      if (!history) continue;
      const before = outbox.memoryOf(cluster.spec) ?? newAlertMemory(now);
      const { retractions } = revisions;
      const missedSome = retractions > (before.retractions ?? 0);
      const correctedUntil = justRetracted
        ? Infinity
        : missedSome
          ? revisions.seenBeforeStart.get(cluster.id)
          : undefined;
      const options = { webhooks, unreadableAfter, ready, correctedUntil };
      const { deliveries, memory } = review({ cluster, history, now, ci }, before, options);
      outbox.remember(cluster.id, { ...memory, ...(retractions > 0 && { retractions }) });
      for (const { webhook, alert } of deliveries) outbox.add(webhook, alert);
    }
    this.save();
    // It must not keep a server that has webhooks from sending.
    if (!webhooks.length) this.lock.release();
    this.follow(webhooks, new Set(clusters.map(({ environment }) => environment)));
  }

  /** Old couriers finish before new ones begin, so that an edit of the settings sends nothing twice. */
  private follow(settings: WebhookSettings[], environments: ReadonlySet<string>): void {
    const edited = JSON.stringify(settings) !== JSON.stringify(this.settings);
    this.settings = settings;
    this.reconfiguring = this.reconfiguring.then(async () => {
      if (edited) {
        await Promise.all(this.webhooks.map((webhook) => webhook.close()));
        this.webhooks = settings.map((each) => new Webhook(each, this.needs, this.outbox, () => this.save()));
      }
      for (const webhook of this.webhooks) {
        await webhook.check();
        webhook.checkEnvironments(environments);
        webhook.courier.wake();
      }
    });
  }

  private save(): void {
    try {
      this.outbox.save();
      this.needs.warnings.set('outbox', null);
    } catch (error) {
      log.debug(`Could not save the outbox: ${messageOf(error)}`);
      this.needs.warnings.set(
        'outbox',
        "Alerts still go out, but the archive can't be written, so a restart may repeat some.",
      );
    }
  }
}

/** Sends alerts to the configured webhooks until it is closed. With no archive to remember them in, it sends none. */
export function alertsFeature({
  archive,
  revisions,
  ...needs
}: AlertNeeds & { archive: Archive | null; revisions: Revisions }): Alerts {
  if (!archive) return { waiting: () => new Map(), close: () => Promise.resolve() };
  return new Alerter(needs, new Outbox(archive.database), new SenderLock(archive.file), revisions);
}
