import { MIB, readText } from '@/lib/adapters/files/read-text';
import { log } from '@/lib/adapters/log/log';
import { post, type Receiver, type Setback } from '@/lib/adapters/webhook/post';
import { messageOf } from '@/lib/core/errors/errors';
import type { FleetStore, Site, Warnings } from '@/lib/core/feature/feature';
import type { Repository } from '@/lib/core/git/repository';
import { clusterPath, runPath } from '@/lib/core/pages/links';
import { counted, listed } from '@/lib/core/text/words';
import { DAY } from '@/lib/core/time/time';
import { Courier, type CourierOptions } from './courier';
import { jsonMessage } from './json-message';
import type { Outbox } from './outbox';
import type { Alert } from './rules/alert';
import { type AlertSettings, isWebhookUrl, type WebhookSettings } from './settings';
import { shipmentOf } from './shipment';
import { slackMessage } from './slack-message';

/** From `NAME`, or the file that `NAME_FILE` names. Read for each delivery, so a rotated file needs no restart. */
async function secretIn(name: string): Promise<string> {
  const file = process.env[`${name}_FILE`];
  // The path stays out of the message: it is easy to put the secret itself there.
  const unreadable = (): never => {
    throw new Error(`the file that ${name}_FILE names can't be read`);
  };
  const secret = (file ? await readText(file, MIB).catch(unreadable) : process.env[name])?.trim();
  if (secret) return secret;
  throw new Error(file ? `the file that ${name}_FILE names is empty` : `neither ${name} nor ${name}_FILE is set`);
}

/** Throws an error that says what is missing, and holds no secret. */
export async function receiverOf({ url, urlEnv, secretEnv }: WebhookSettings): Promise<Receiver> {
  const address = url ?? (await secretIn(urlEnv ?? ''));
  if (!isWebhookUrl(address)) throw new Error(`${urlEnv} holds no URL that starts with https:// or http://`);
  return { url: new URL(address), secret: secretEnv ? await secretIn(secretEnv) : null };
}

export interface AlertNeeds {
  store: FleetStore;
  repository: Repository | null;
  warnings: Warnings;
  site: Site;
  settings: () => AlertSettings;
  sleep?: CourierOptions['sleep'];
}

const MESSAGES = { json: jsonMessage, slack: slackMessage };
const LOSS_SHOWN_MS = DAY * 1000;

function pathOf({ deploy, cluster }: Alert): string {
  return deploy ? runPath(deploy.runId) : clusterPath(cluster);
}

/** One configured webhook: it sends what waits for it in the outbox, and shows on the page when it can't. */
export class Webhook {
  readonly courier: Courier;
  private checked = false;
  private lossTimer?: NodeJS.Timeout;

  constructor(
    readonly settings: WebhookSettings,
    private readonly needs: AlertNeeds,
    private readonly outbox: Outbox,
    save: () => void,
  ) {
    const { name } = settings;
    this.courier = new Courier({
      sleep: needs.sleep,
      next: () => outbox.waiting(name)[0],
      send: (alert, stop) => this.send(alert, stop),
      setBack: ({ reason }) => this.showTrouble(reason),
      done: (alert, setback) => {
        outbox.remove(name, alert.id);
        save();
        this.warn(null);
        if (setback) this.showLoss(alert, setback);
        else log.info({ webhook: name, alert: alert.id }, `Sent ${alert.id} to the webhook ${name}`);
      },
    });
  }

  /** Shows a mistake in its settings now, and not only once an alert has gone astray. Call it again to see a fix. */
  async check(): Promise<void> {
    if (this.checked) return;
    try {
      await receiverOf(this.settings);
      this.checked = true;
      this.warn(null);
    } catch (error) {
      this.showTrouble(messageOf(error));
    }
  }

  checkEnvironments(known: ReadonlySet<string>): void {
    const { name, environments } = this.settings;
    const hearsNothing = known.size > 0 && environments?.every((environment) => !known.has(environment));
    const fix = `The environments are ${listed([...known])}.`;
    const warning = `The webhook ${name} gets no alerts: no cluster is in ${environments?.join(' or ')}. ${fix}`;
    this.needs.warnings.set(`webhook-environments ${name}`, hearsNothing ? warning : null);
  }

  async close(): Promise<void> {
    await this.courier.close();
    this.warn(null);
    this.checkEnvironments(new Set());
  }

  private async send(alert: Alert, stop: AbortSignal): Promise<Setback | null> {
    try {
      const url = this.needs.site.baseUrl() + pathOf(alert);
      const body = JSON.stringify(MESSAGES[this.settings.format](alert, url, await shipmentOf(alert, this.needs)));
      return await post(await receiverOf(this.settings), { id: alert.id, event: alert.kind, body }, stop);
    } catch (error) {
      return { reason: messageOf(error) };
    }
  }

  private showTrouble(reason: string): void {
    const { name } = this.settings;
    const waiting = this.outbox.waiting(name).length;
    const kept = waiting ? ` ${counted(waiting, 'alert')} will be sent once that is fixed.` : '';
    this.warn(`Alerts don't reach the webhook ${name}: ${reason}.${kept}`);
  }

  /** Apart from the other warning, which the very next delivery would clear. */
  private showLoss({ id, title }: Alert, { reason }: Setback): void {
    const message = `The webhook ${this.settings.name} refused the alert "${title}" (${reason}). Check its format.`;
    const key = `webhook-loss ${this.settings.name}`;
    log.error({ webhook: this.settings.name, alert: id }, message);
    this.needs.warnings.set(key, message);
    clearTimeout(this.lossTimer);
    this.lossTimer = setTimeout(() => this.needs.warnings.set(key, null), LOSS_SHOWN_MS).unref();
  }

  private warn(message: string | null): void {
    if (message && !this.needs.warnings.all.includes(message)) log.warn({ webhook: this.settings.name }, message);
    this.needs.warnings.set(`webhook ${this.settings.name}`, message);
  }
}
