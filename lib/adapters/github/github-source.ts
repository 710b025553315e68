import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { CiFault, CiSource, CiStatus } from '@/lib/core/ci/job-source';
import { messageOf } from '@/lib/core/errors/errors';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { GitHubClient } from './client';
import { GitHubError, noToken } from './faults';
import { type Poll, Poller } from './poller';
import { Quota } from './quota';
import { type OpenEvidence, RunStore } from './run-store';
import type { GitHubSettings } from './settings';
import { fileVariable, findToken, type Token } from './token';
import { type DEADLINES, Transport } from './transport';

/** With a poll's own time on top, a change shows within 30 s. */
const POLL_EVERY = 10;
const LONGEST_BACKOFF = 2 * MINUTE;
/** Asking again costs quota or, with a wrong token, can lock its owner out, and only a person can fix these. */
const LASTING_FAULTS: CiFault['kind'][] = ['bad-token', 'forbidden', 'repository'];

export interface GitHubNeeds {
  settings: GitHubSettings & { repository: string };
  env: NodeJS.ProcessEnv;
  evidence?: OpenEvidence;
  /** The dashboard's time, which `--now` may have frozen. */
  now: () => Seconds;
  /** The machine's. */
  clock?: () => Seconds;
  deadlines?: typeof DEADLINES;
  onChange: () => void;
}

/** GitHub Actions, read one request at a time. No method throws: what goes wrong is in `status`. */
export class GitHubSource implements CiSource {
  private readonly store: RunStore;
  private readonly quota: Quota;
  private readonly transport: Transport;
  private session: { token: Token | null; poller: Poller } | null = null;
  private outcome: Pick<CiStatus, 'state' | 'faults' | 'readAt'>;
  private hasLatest = false;
  private failures = 0;
  private announced = '';
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;
  private working: Promise<unknown> = Promise.resolve();

  constructor(private readonly needs: GitHubNeeds) {
    const { settings, env, evidence, clock = (): Seconds => Math.floor(Date.now() / 1000) } = needs;
    const api = new URL(settings.apiUrl);
    this.quota = new Quota(clock);
    this.transport = new Transport(api, env, needs.deadlines);
    this.store = new RunStore(`${api.hostname}/${settings.repository}`.toLowerCase(), this.now, evidence);
    this.outcome = { state: 'connecting', faults: [], readAt: this.store.progress.read.at(-1)?.to ?? null };
  }

  get version(): number {
    return this.store.version;
  }

  get jobs(): readonly CiJob[] {
    return this.store.jobs;
  }

  get status(): CiStatus {
    return { ...this.outcome, repository: this.needs.settings.repository, read: this.store.progress.read };
  }

  /** Only what tells the present. */
  async readOnce(): Promise<void> {
    await this.attempt((poller) => poller.readLatest({ sparesQuota: false }));
  }

  /** One turn of following. Returns the seconds until the next. */
  poll(): Promise<number> {
    return this.attempt((poller) => (this.hasLatest ? poller.poll() : poller.readLatest({ sparesQuota: true })));
  }

  follow(): void {
    this.working = this.poll().then((pause) => {
      if (!this.isClosed) this.timer = setTimeout(() => this.follow(), pause * 1000);
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.transport.close();
    if (this.session) await this.working;
    this.store.save();
  }

  /** Nothing was read at a time that hasn't come yet. */
  private readonly now = (): Seconds => Math.min(this.needs.now(), this.quota.clock());

  private async attempt(read: (poller: Poller) => Promise<Poll>): Promise<number> {
    const began = this.now();
    let pause: number;
    try {
      const { faults, isCurrent, hasMore, cost } = await read(await this.connect());
      const readAt = isCurrent ? began : (this.outcome.readAt ?? this.store.firstReadAt);
      this.outcome = { state: isCurrent ? 'live' : 'failing', readAt, faults: this.withTokenFault(faults) };
      [this.hasLatest, this.failures] = [true, 0];
      pause = Math.max(hasMore && this.session?.token ? 0 : POLL_EVERY, this.quota.pauseFor(cost));
    } catch (error) {
      const fault = error instanceof GitHubError ? error.fault : unexpected(error);
      // A first read that was cut short has left jobs too, and they need a date.
      const readAt = this.outcome.readAt ?? this.store.firstReadAt;
      this.outcome = { state: 'failing', readAt, faults: this.withTokenFault([fault]) };
      const backoff = LASTING_FAULTS.includes(fault.kind) ? LONGEST_BACKOFF : POLL_EVERY * 2 ** this.failures++;
      const blockedFor = this.quota.blockedUntil - this.quota.clock();
      pause = blockedFor > 0 ? blockedFor : Math.min(backoff, LONGEST_BACKOFF);
    }
    this.announce();
    return pause;
  }

  /** Looks for a token again if it is in a file, or if there was none that works: a new one needs no restart. */
  private async connect(): Promise<Poller> {
    const { session, store, quota, transport, now } = this;
    const works = session?.token && this.outcome.faults[0]?.kind !== 'bad-token';
    if (works && !session.token?.inFile) return session.poller;
    const { settings, env } = this.needs;
    const token = await findToken(settings, env);
    // A file is empty for a moment while it is rewritten.
    if (session && (session.token?.value === token?.value || (works && !token))) return session.poller;
    quota.forget();
    const client = new GitHubClient({ ...settings, token, transport, quota });
    const poller = new Poller({ ...settings, client, store, quota, now, onProgress: () => this.announce() });
    this.session = { token, poller };
    return poller;
  }

  private withTokenFault(faults: CiFault[]): CiFault[] {
    const { tokenEnv } = this.needs.settings;
    return this.session?.token ? faults : [...faults, noToken(tokenEnv, fileVariable(tokenEnv, this.needs.env))];
  }

  private announce(): void {
    const { state, faults } = this.outcome;
    const news = JSON.stringify([this.version, state, faults]);
    if (news !== this.announced && !this.isClosed) this.needs.onChange();
    this.announced = news;
  }
}

function unexpected(error: unknown): CiFault {
  return { kind: 'reply', detail: `Reading GitHub failed: ${messageOf(error)}.`, fix: 'Report this as a bug.' };
}
