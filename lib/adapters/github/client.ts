import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { throttling } from '@octokit/plugin-throttling';
import { z } from 'zod';
import { quotable } from '@/lib/adapters/login/redact';
import { MINUTE } from '@/lib/core/time/time';
import { downloadLog, type LogSink } from './download-log';
import { badToken, forbidden, GitHubError, isNotFound, quotaSpent, serverFault, strangeReply } from './faults';
import type { Quota } from './quota';
import {
  type JobReply,
  jobReply,
  type PendingReply,
  pendingReply,
  type ReviewReply,
  reviewReply,
  type RunReply,
  runReply,
  type WorkflowReply,
  workflowReply,
} from './replies';
import { isPrivateEnough } from './settings';
import type { Token } from './token';
import type { Transport } from './transport';

const Client = Octokit.plugin(throttling, paginateRest);
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };
/** Nine tenths of a list of runs. */
const UNUSED = /^(head_commit|pull_requests|(?!html_)\w+_url)$/;

function withoutUnused(key: string, value: unknown): unknown {
  if (key.endsWith('repository') && value) return { full_name: (value as { full_name?: unknown }).full_name };
  return UNUSED.test(key) ? undefined : value;
}

const logAddress = z
  .url()
  .transform((text) => new URL(text))
  .refine(isPrivateEnough);

type Reply = Awaited<ReturnType<Octokit['request']>>;

/** What Octokit throws. It holds the request, and so is never logged or passed on. */
interface Refusal {
  cause?: unknown;
  message?: string;
  response?: Reply;
}

interface Held {
  etag: string;
  link: string | undefined;
  body: string;
}

export interface RunsPage {
  runs: RunReply[];
  /** How many entries aren't what the API describes. */
  strange: number;
  isLast: boolean;
}

interface ClientOptions {
  apiUrl: string;
  repository: string;
  token: Token | null;
  transport: Transport;
  quota: Quota;
}

/** The few things that we ask GitHub. Whatever it throws is a GitHubError. */
export class GitHubClient {
  /** The requests that counted against the quota. */
  spent = 0;
  private readonly octokit: InstanceType<typeof Client>;
  private readonly actions: string;
  private answers = new Map<string, Held>();
  private olderAnswers = new Map<string, Held>();

  constructor(private readonly options: ClientOptions) {
    const { apiUrl, repository, token, transport, quota } = options;
    this.actions = `/repos/${repository}/actions`;
    this.octokit = new Client({
      baseUrl: apiUrl,
      auth: token?.value,
      userAgent: 'osdc-deploy-audit',
      log: SILENT,
      request: {
        log: SILENT,
        fetch: (url: string, { headers }: { headers: Record<string, string> }) => transport.fetch(url, headers),
      },
      // Neither asks for a retry: the poller does the waiting, so that the page can say what we wait for.
      throttle: {
        onRateLimit: () => void quota.block(1),
        onSecondaryRateLimit: (retryAfter) => void quota.block(retryAfter),
      },
    });
    this.octokit.hook.wrap('request', async (request, asked) => {
      const { url } = this.octokit.request.endpoint(asked);
      const held = this.answers.get(url) ?? this.olderAnswers.get(url);
      if (held) asked.headers['if-none-match'] = held.etag;
      return this.conditionally(url, held, async () => request(asked));
    });
  }

  get hasToken(): boolean {
    return this.options.token !== null;
  }

  /** Forgets the answers that weren't asked for again since the last call. */
  forgetUnused(): void {
    this.olderAnswers = this.answers;
    this.answers = new Map();
  }

  /** Newest first. */
  async *runs(workflow: string): AsyncGenerator<RunsPage, void> {
    const pages = this.octokit.paginate.iterator(`GET ${this.actions}/workflows/${workflow}/runs`, { per_page: 100 });
    try {
      for await (const { data, headers } of pages) {
        const items = z.array(runReply.nullable().catch(null)).parse(data);
        const runs = items.filter((run) => run !== null);
        yield { runs, strange: items.length - runs.length, isLast: !headers.link?.includes('rel="next"') };
      }
    } catch (error) {
      throw this.explain(error, `the runs of ${workflow}`);
    }
  }

  /** Those that still exist. A renamed workflow goes on listing its old runs, so only this tells. */
  async workflows(): Promise<WorkflowReply[]> {
    const all = await this.list('workflows', {}, workflowReply, 'its workflows');
    return all.filter(({ state }) => state !== 'deleted');
  }

  /** Null if the run was deleted. */
  async run(id: number): Promise<RunReply | null> {
    try {
      return await this.get(`runs/${id}`, ({ data }) => runReply.parse(data), `run ${id}`);
    } catch (error) {
      if (isNotFound(error)) return null;
      throw error;
    }
  }

  /** `latest`, the default, can leave out the jobs that weren't re-run. */
  async jobs(runId: number): Promise<JobReply[]> {
    return this.list(`runs/${runId}/jobs`, { filter: 'all' }, jobReply, `the jobs of run ${runId}`);
  }

  async reviews(runId: number): Promise<ReviewReply[]> {
    const read = ({ data }: Reply): ReviewReply[] => z.array(reviewReply).parse(data);
    return this.get(`runs/${runId}/approvals`, read, `the approvals of run ${runId}`);
  }

  async pending(runId: number): Promise<PendingReply[]> {
    const read = ({ data }: Reply): PendingReply[] => z.array(pendingReply).parse(data);
    return this.get(`runs/${runId}/pending_deployments`, read, `what run ${runId} waits for`);
  }

  async actorOf(runId: number, attempt: number): Promise<string | null> {
    const read = ({ data }: Reply): string | null => runReply.parse(data).triggering_actor;
    return this.get(`runs/${runId}/attempts/${attempt}`, read, `an attempt of run ${runId}`);
  }

  /** Streams a job's log into `reader`, which is told what it must hide. */
  async readLog<T>(jobId: number, reader: LogSink & { finish(secrets: string[]): T }): Promise<T> {
    const { transport, token } = this.options;
    const read = ({ headers }: Reply): URL => logAddress.parse(headers.location);
    await downloadLog(transport, await this.get(`jobs/${jobId}/logs`, read, "a job's log"), reader);
    return reader.finish(token ? [token.value] : []);
  }

  private async get<T>(path: string, read: (reply: Reply) => T, what: string): Promise<T> {
    try {
      return read(await this.octokit.request(`GET ${this.actions}/${path}`));
    } catch (error) {
      throw this.explain(error, what);
    }
  }

  private async list<T>(path: string, query: object, item: z.ZodType<T>, what: string): Promise<T[]> {
    try {
      return z
        .array(item)
        .parse(await this.octokit.paginate(`GET ${this.actions}/${path}`, { per_page: 100, ...query }));
    } catch (error) {
      throw this.explain(error, what);
    }
  }

  /** A 304 is answered from what we hold. */
  private async conditionally(url: string, held: Held | undefined, send: () => Promise<Reply>): Promise<Reply> {
    const { quota, token } = this.options;
    if (quota.isBlocked) throw new GitHubError(quotaSpent(quota.blockedUntil, token !== null));
    if (token && /[^!-~]/.test(token.value)) {
      throw new GitHubError(badToken(token, 'holds a space, a line break or another character that no token has'));
    }
    this.spent++;
    try {
      const reply = await send();
      quota.note(reply.headers);
      // The paging plugin would take this, and a 409, for an empty list: as if CI had never deployed.
      if (reply.status < 300 && !reply.data) throw new GitHubError(strangeReply('a list'));
      const { etag, link } = reply.headers;
      if (etag && reply.status === 200) {
        const body = JSON.stringify(reply.data, withoutUnused);
        this.answers.set(url, { etag, link, body });
      }
      return reply;
    } catch (error) {
      const { response } = error as Refusal;
      if (response) quota.note(response.headers);
      if (response?.status === 409) throw new GitHubError(serverFault('a list', 409));
      if (!held || response?.status !== 304) throw error;
      if (token) this.spent--;
      this.answers.set(url, held);
      return { status: 200, url, headers: { link: held.link }, data: JSON.parse(held.body) as unknown };
    }
  }

  private explain(error: unknown, what: string): GitHubError {
    const { cause, message = '', response } = error as Refusal;
    const known = [error, cause].find((found) => found instanceof GitHubError);
    if (known) return known;
    if (!response) return new GitHubError(strangeReply(what));

    const { quota, token } = this.options;
    const { status, headers } = response;
    const retryAfter = Number(headers['retry-after']);
    if (status === 429 || status === 403) {
      if (retryAfter > 0) quota.block(retryAfter);
      else if (status === 429 && !quota.isBlocked) quota.block(MINUTE);
      if (quota.isBlocked) return new GitHubError(quotaSpent(quota.blockedUntil, token !== null), status);
    }
    if (status === 401 && token) return new GitHubError(badToken(token, 'is wrong, expired or revoked (401)'), status);
    if (status !== 401 && status !== 403) return new GitHubError(serverFault(what, status), status);
    const said = quotable(message.split(' - http')[0]?.slice(0, 200) ?? '', token ? [token.value] : []);
    return new GitHubError(forbidden(what, `${status}: ${said}`), status);
  }
}
