import type { CiFault } from '@/lib/core/ci/job-source';
import { HOUR, type Seconds } from '@/lib/core/time/time';
import type { GitHubClient } from './client';
import { GitHubError, isNotFound, isOfOneRequest, noRepository, noWorkflow, strangeReply } from './faults';
import type { Quota } from './quota';
import type { RunReply, WorkflowReply } from './replies';
import type { ListedRun } from './run-reader';

export interface Listing {
  workflow: string;
  runs: ListedRun[];
  /** Every run that was created from this time on is among them. Endless if the list couldn't be read. */
  from: Seconds;
  /** Before then, and for one that is gone, deploys may have gone by another file. */
  existsSince: Seconds;
  fault: CiFault | null;
}

interface ListNeeds {
  client: GitHubClient;
  quota: Quota;
  repository: string;
  workflows: string[];
}

const DRAINS = /(?<!un)drain/;

/** Lists the runs of our workflows, and notices one that was renamed. */
export class WorkflowLists {
  private existing: WorkflowReply[] = [];
  private checkedAt = -Infinity;
  private checkFault: CiFault | null = null;
  private undrainFault: CiFault | null = null;

  constructor(
    private readonly needs: ListNeeds,
    private readonly isBelieved: (run: RunReply) => boolean,
  ) {}

  /** Our workflows. Throws if the repository has none of them. */
  async check(): Promise<string[]> {
    const { client, quota, repository, workflows } = this.needs;
    if (client.hasToken || quota.clock() - this.checkedAt >= HOUR) {
      try {
        [this.existing, this.checkFault] = [await client.workflows(), null];
        this.checkedAt = quota.clock();
      } catch (error) {
        if (isNotFound(error)) this.existing = [];
        else if (error instanceof GitHubError && error.fault.kind === 'slow') this.goOnUnchecked(error.fault);
        else throw error;
      }
    }
    if (!this.existing.some(({ path }) => workflows.includes(path))) {
      this.checkedAt = -Infinity;
      throw new GitHubError(noRepository(repository, client.hasToken));
    }
    this.undrainFault = null;
    // Should reading stop half way, a drain must not be known without the undrain that ended it.
    return workflows.toSorted((a, b) => Number(DRAINS.test(a)) - Number(DRAINS.test(b)));
  }

  /** Newest first, back to `since`. `goOn` is handed each page, and says whether the next is wanted. */
  async list(
    workflow: string,
    since: Seconds,
    goOn: (page: ListedRun[]) => boolean | Promise<boolean>,
  ): Promise<Listing> {
    const found = this.existing.find(({ path }) => path === workflow);
    const gone = { workflow, runs: [], from: since, existsSince: Infinity, fault: this.goneFault(workflow) };
    if (!found) return gone;
    const listing: Listing = {
      workflow,
      runs: [],
      from: since,
      existsSince: found.created_at ?? 0,
      fault: this.checkFault,
    };
    const unreadable = (fault: CiFault): Listing => ({ ...listing, from: Infinity, fault });
    if (DRAINS.test(workflow) && this.undrainFault) return unreadable(this.undrainFault);
    const seen = new Set<number>();
    try {
      for await (const { runs, strange, isLast } of this.needs.client.runs(workflow)) {
        // A new run pushes one from each page to the next.
        const page = runs
          .filter(this.isBelieved)
          .filter((run) => !seen.has(run.id) && (run.updated_at >= since || run.created_at >= since))
          .map((run) => ({ ...run, workflow }));
        for (const { id } of page) seen.add(id);
        listing.runs.push(...page);
        if (strange > 0) Object.assign(listing, { existsSince: Infinity, fault: strangeReply(`a run of ${workflow}`) });
        const oldest = Math.min(...runs.map((run) => run.created_at));
        const isWanted = await goOn(page);
        if (isLast || oldest < since) break;
        if (!isWanted) return { ...listing, from: oldest + 1 };
      }
    } catch (error) {
      if (isNotFound(error)) return gone;
      if (!isOfOneRequest(error)) throw error;
      if (workflow.includes('undrain')) this.undrainFault = error.fault;
      return unreadable(error.fault);
    }
    return listing;
  }

  /** Their runs can still be listed. One may have been renamed, so no time counts as read meanwhile. */
  private goOnUnchecked(fault: CiFault): void {
    this.existing = this.needs.workflows.map((path) => ({ path, state: null, created_at: Infinity }));
    this.checkFault = fault;
  }

  private goneFault(workflow: string): CiFault {
    const { repository, workflows } = this.needs;
    const family = `${workflow.split(/[-_.]/)[0]}-`;
    const others = this.existing
      .map(({ path }) => path)
      .filter((path) => path.startsWith(family) && !workflows.includes(path));
    return noWorkflow(workflow, repository, others);
  }
}
