import type { Agent, IncomingMessage } from 'node:http';
import { addAbortSignal } from 'node:stream';
import { MIB } from '@/lib/adapters/files/read-text';
import { agentFor } from '@/lib/adapters/net/agent';
import { explainNetworkError } from '@/lib/adapters/net/explain-network';
import { type Route, routeFromEnvironment } from '@/lib/adapters/net/proxy';
import { readBody, sendGet } from '@/lib/adapters/net/request';
import type { CiFault } from '@/lib/core/ci/job-source';
import type { AccessError } from '@/lib/core/fleet/access-check';
import { GitHubError, slowReply, strangeReply } from './faults';

const LARGEST_REPLY = 16 * MIB;
const MOST_REDIRECTS = 3;
/** Seconds for a whole reply. We ask one thing at a time, so a reply that trickles would hold up all the rest. */
export const DEADLINES = { api: 20, log: 60 };
const STOPPED: CiFault = { kind: 'unreachable', detail: 'The dashboard is stopping.', fix: '' };

/** GET requests, by way of the proxy settings. It has no other method, and Octokit's requests, with the token, go to the API's host alone. */
export class Transport {
  private readonly agents = new Map<string, Agent>();
  private readonly stopped = new AbortController();

  constructor(
    private readonly api: URL,
    private readonly env: NodeJS.ProcessEnv,
    readonly deadlines = DEADLINES,
  ) {}

  /** Hands the answer to `read`, and explains whatever goes wrong on the network until that has ended. */
  async get<T>(
    { url, headers, deadline }: { url: URL; headers: Record<string, string>; deadline: number },
    read: (response: IncomingMessage) => Promise<T>,
  ): Promise<T> {
    let route: Route | undefined;
    const late = new AbortController();
    const giveUp = (): void => late.abort();
    const timer = setTimeout(giveUp, deadline * 1000);
    this.stopped.signal.addEventListener('abort', giveUp);
    try {
      this.stopped.signal.throwIfAborted();
      route = routeFromEnvironment(url, this.env);
      const agent = this.agents.get(url.origin) ?? (await agentFor(url, route));
      this.agents.set(url.origin, agent);
      const { signal } = late;
      return await read(addAbortSignal(signal, await sendGet(url, { agent, headers, signal })));
    } catch (error) {
      if (error instanceof GitHubError) throw error;
      this.agents.get(url.origin)?.destroy();
      this.agents.delete(url.origin);
      const refresh = 'Behind a proxy, set HTTPS_PROXY, and NODE_EXTRA_CA_CERTS if it has its own authority.';
      if (this.stopped.signal.aborted) throw new GitHubError(STOPPED);
      if (late.signal.aborted) throw new GitHubError(slowReply(url.host, deadline));
      const { fault } = route ? explainNetworkError(error, { url, route, refresh }) : (error as AccessError);
      if (fault.step === 'records') throw new GitHubError(strangeReply('a list'));
      throw new GitHubError({ kind: 'unreachable', detail: fault.detail, fix: fault.fix });
    } finally {
      clearTimeout(timer);
      this.stopped.signal.removeEventListener('abort', giveUp);
    }
  }

  /** As much of `fetch` as Octokit uses. A renamed repository's redirect is followed; a log's is handed back. */
  async fetch(address: string, headers: Record<string, string>, redirects = 0): Promise<Response> {
    const url = new URL(address);
    // The address of a next page or of a redirect is the server's word.
    if (url.origin !== this.api.origin || redirects > MOST_REDIRECTS) throw new GitHubError(strangeReply('a link'));
    const request = { url, headers: { ...headers, 'accept-encoding': 'gzip' }, deadline: this.deadlines.api };
    const [response, body] = await this.get(request, async (answer) => {
      if (answer.statusCode === 304) delete answer.headers['content-encoding'];
      return [answer, await readBody(answer, LARGEST_REPLY)] as const;
    });
    const { statusCode: status = 500, headers: said } = response;
    if ([301, 307, 308].includes(status) && said.location) {
      return this.fetch(new URL(said.location, url).href, headers, redirects + 1);
    }
    const reply = new Response(body || null, {
      status,
      headers: Object.entries(said).map(([name, value]): [string, string] => [name, String(value)]),
    });
    return Object.defineProperty(reply, 'url', { value: address });
  }

  close(): void {
    this.stopped.abort();
    for (const agent of this.agents.values()) agent.destroy();
  }
}
