import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { CiFault } from '@/lib/core/ci/job-source';
import { DAY, HOUR, type Seconds } from '@/lib/core/time/time';
import type { GitHubClient } from './client';
import { historyPaused } from './faults';
import type { Quota } from './quota';
import { isUnvetted, type ListedRun, RunReader } from './run-reader';
import type { RunRecord, RunStore } from './run-store';
import { type Listing, WorkflowLists } from './workflow-lists';

/** GitHub keeps logs no longer. */
const HISTORY = 90 * DAY;
/** A run can be re-run for thirty days, and keeps its place in the list. */
const RE_RUN_WITHIN = 31 * DAY;
/** History is read in turns of this length, between looks at what is new. */
const HISTORY_TURN = 8;
/** So many runs in a row that can't be read are GitHub's fault, not theirs. */
const MOST_FAILURES = 3;

export interface PollerNeeds {
  client: GitHubClient;
  store: RunStore;
  quota: Quota;
  repository: string;
  workflows: string[];
  now: () => Seconds;
  onProgress: () => void;
}

export interface Poll {
  faults: CiFault[];
  /** Everything that is new was read. */
  isCurrent: boolean;
  /** More history could be read at once. */
  hasMore: boolean;
  /** What it would cost to go on polling like this. */
  cost: number;
}

const lastActive = (run: ListedRun): Seconds => (run.status === 'completed' ? run.updated_at : Infinity);
const byActivity = (a: ListedRun, b: ListedRun): number => lastActive(b) - lastActive(a) || b.id - a.id;

/** Decides what to read, and in which order. Each poll throws a GitHubError if nothing more can be asked. */
export class Poller {
  private readonly reader: RunReader;
  private readonly lists: WorkflowLists;

  constructor(private readonly needs: PollerNeeds) {
    this.reader = new RunReader(needs.client, needs.store, needs.quota.clock);
    this.lists = new WorkflowLists(needs, (run) => this.reader.vet(run));
  }

  /** Enough for the present: each workflow back to where every cluster's deploy had passed, and no older logs. */
  async readLatest({ sparesQuota }: { sparesQuota: boolean }): Promise<Poll> {
    const { store, quota, now } = this.needs;
    const began = now();
    const deployedAt = new Map<string, Seconds>();
    const needsLog = (job: CiJob): boolean => job.createdAt >= (deployedAt.get(job.cluster) ?? 0);
    const listings: Listing[] = [];
    const unread: ListedRun[] = [];
    for (const workflow of await this.lists.check()) {
      const passed = new Map<string, boolean>();
      const isEnough = (): boolean => passed.size > 0 && [...passed.values()].every(Boolean);
      const mayRead = (run: ListedRun): boolean =>
        this.isNew(run) || (!isEnough() && (!sparesQuota || quota.hasRoomForHistory));
      let failures = 0;
      const listing = await this.lists.list(workflow, began - HISTORY, async (page) => {
        for (const run of page.toSorted(byActivity)) {
          if (!this.reader.isCurrent(run)) {
            const isTried = failures < MOST_FAILURES && mayRead(run);
            if (isTried && (await this.reader.read(run, needsLog))) this.needs.onProgress();
            else {
              failures += Number(isTried);
              unread.push(run);
              continue;
            }
          }
          const record = store.get(run.id);
          for (const [caller, did] of Object.entries(record?.passed ?? {}))
            passed.set(caller, passed.get(caller) || did);
          for (const job of record?.jobs ?? []) {
            if (job.kind === 'deploy' && job.conclusion === 'success' && needsLog(job))
              deployedAt.set(job.cluster, job.createdAt);
          }
        }
        return !isEnough() && unread.every((run) => run.workflow !== workflow);
      });
      listings.push(listing);
    }
    await this.lookUpUnlisted(began, listings);
    return { ...this.conclude(began, listings, unread), hasMore: true, cost: 0 };
  }

  /** What is new, then a turn of history, newest first. */
  async poll(): Promise<Poll> {
    const { client, quota, store, workflows, now } = this.needs;
    const began = now();
    const since = this.listFrom(began);
    const before = client.spent;
    const listings: Listing[] = [];
    for (const workflow of await this.lists.check()) {
      // Without a token even an unchanged page counts.
      listings.push(await this.lists.list(workflow, since, () => client.hasToken));
    }
    let cost = client.spent - before;

    const due = listings.flatMap(({ runs }) => runs.filter((run) => !this.reader.isCurrent(run))).sort(byActivity);
    const unread = new Set(due);
    for (const run of due.filter((one) => this.isNew(one))) {
      if (await this.reader.read(run)) unread.delete(run);
      this.needs.onProgress();
    }
    if (!client.hasToken) cost = client.spent - before;
    const isOutOfTime = (await this.lookUpUnlisted(began, listings)) || (await this.readHistory(unread));

    const poll = this.conclude(began, listings, [...unread]);
    if (unread.size === 0 && listings.every(({ from }) => from <= since)) store.advance(null, { at: began, workflows });
    const isPaused = !quota.hasRoomForHistory && client.hasToken && unread.size + this.reader.lackingLogs().length > 0;
    if (isPaused) poll.faults.push(historyPaused(quota.resetAt));
    client.forgetUnused();
    return { ...poll, hasMore: isOutOfTime, cost };
  }

  /**
   * Asks after the stored runs that the lists didn't show: those under way, which may have been deleted, and then a turn
   * of those that 0.2.0 stored, newest first, however old. Returns whether that turn ran out.
   */
  private async lookUpUnlisted(began: Seconds, listings: Listing[]): Promise<boolean> {
    const { store, quota } = this.needs;
    const isMissing = ({ id, workflow, createdAt, endedAs }: RunRecord): boolean => {
      if (endedAs !== null) return false;
      const listing = listings.find((one) => one.workflow === workflow);
      const isOutOfSight = listing && createdAt >= began - HISTORY && createdAt < listing.from;
      return !isOutOfSight && !listing?.runs.some((run) => run.id === id);
    };
    for (const record of store.all().filter(isMissing)) await this.reader.lookUp(record);

    const end = quota.clock() + HISTORY_TURN;
    const unvetted = store.all().filter((record) => isUnvetted(record) && this.reader.isDue(record));
    let failures = 0;
    for (const record of unvetted.sort((a, b) => b.createdAt - a.createdAt)) {
      if (!quota.hasRoomForHistory || failures >= MOST_FAILURES) return false;
      if (quota.clock() >= end) return true;
      failures = (await this.reader.lookUp(record)) ? 0 : failures + 1;
    }
    return false;
  }

  /** Takes what it reads out of `unread`. Returns whether its turn ran out. */
  private async readHistory(unread: Set<ListedRun>): Promise<boolean> {
    const { quota, now } = this.needs;
    const end = quota.clock() + HISTORY_TURN;
    for (const record of this.reader.lackingLogs()) {
      const withTests = record.jobs.flatMap((job) => [job, ...(job.kind === 'deploy' ? job.checks : [])]);
      const isRecent = withTests.some(({ finishedAt }) => (finishedAt ?? 0) > now() - HOUR);
      if (isRecent || (quota.hasRoomForHistory && quota.clock() < end)) await this.reader.putWithLogs(record);
    }
    let failures = 0;
    for (const run of unread) {
      if (!quota.hasRoomForHistory || failures >= MOST_FAILURES) return false;
      if (quota.clock() >= end) break;
      if (!this.reader.isDue(run)) continue;
      failures = (await this.reader.read(run)) ? 0 : failures + 1;
      if (failures === 0) unread.delete(run);
    }
    return quota.clock() >= end;
  }

  /** Read whatever the quota: it is under way, or has only just ended. */
  private isNew(run: ListedRun): boolean {
    return lastActive(run) > this.needs.now() - HOUR || this.needs.store.get(run.id)?.endedAs === null;
  }

  private listFrom(time: Seconds): Seconds {
    const { store, workflows } = this.needs;
    const { complete } = store.progress;
    if (!complete || !workflows.every((file) => complete.workflows.includes(file))) return time - HISTORY;
    const underWay = store.all().flatMap(({ endedAs, createdAt }) => (endedAs === null ? [createdAt] : []));
    return Math.max(time - HISTORY, Math.min(Math.min(time, complete.at) - RE_RUN_WITHIN, ...underWay));
  }

  /** Notes the time for which every deploy is now known. */
  private conclude(began: Seconds, listings: Listing[], unread: ListedRun[]): Pick<Poll, 'faults' | 'isCurrent'> {
    const { store } = this.needs;
    const deploys = ({ workflow }: { workflow: string }): boolean => !workflow.includes('drain');
    const from = Math.max(
      ...listings.filter(deploys).map((listing) => Math.max(listing.from, listing.existsSince)),
      ...unread.filter(deploys).map((run) => lastActive(run) + 1),
    );
    if (Number.isFinite(from) && from <= began) store.advance({ from, to: began });
    const unsettled = store.all().filter((record) => record.endedAs === null || isUnvetted(record));
    this.reader.forgetFaultsBut([...unread, ...unsettled]);
    const faults = [...this.reader.faults, ...listings.flatMap(({ fault }) => fault ?? [])];
    const isCurrent = listings.every((listing) => listing.from !== Infinity) && !unread.some((run) => this.isNew(run));
    return { faults: [...new Map(faults.map((fault) => [fault.detail, fault])).values()], isCurrent };
  }
}
