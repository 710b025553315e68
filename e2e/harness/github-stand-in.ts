import { createHash, randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { jobsAsOf, PROD_WORKFLOW, reviewsAsOf, runAsOf } from '../../lib/adapters/demo/actions/simulated-run';
import { GitHubRun } from './github-run';
import { checkQuery, validReply } from './github-schema';
import { listen } from './listen';

type Answer = { status: number; headers?: Record<string, string>; body?: string; trickles?: boolean };
type Found = Answer | { fields: unknown; next?: string };

const refusal = (status: number, message: string): Answer => ({ status, body: JSON.stringify({ message }) });
const NOT_FOUND = refusal(404, 'Not Found');
/** An answer that `trickles` never ends, and is never silent for long. */
function send(response: ServerResponse, { body, trickles }: Answer): void {
  if (!trickles) return void response.end(body);
  const timer = setInterval(() => response.write(' '), 20);
  response.on('close', () => clearInterval(timer));
}
const hashOf = (text: string) => createHash('sha1').update(text).digest('hex');

/** GitHub's API for Actions, with its quota, its 304s and, on a second port, the host of its logs. */
export class GitHubStandIn {
  repository = 'example/ci-infra';
  token = `ghp_${randomBytes(18).toString('hex')}`;
  url = '';
  runs: GitHubRun[] = [];
  workflows = [PROD_WORKFLOW, 'osdc-pre-merge.yml', 'osdc-drain.yml', 'osdc-undrain.yml'];
  /** Those of the API. `counted` ones took from the quota. */
  requests: { path: string; status: number; counted: boolean }[] = [];
  /** What the product or a test did that GitHub wouldn't take. `close` throws if there is any. */
  violations: string[] = [];
  /** Answers in GitHub's place, where it returns something. It sees the log host's paths too, as `/logs/ID`. */
  interfere: (path: string) => Answer | null | undefined | false = () => null;
  used = 0;
  logBytes = 0;
  now: () => number;
  #resetAt = 0;
  #logsUrl = '';
  #servers = [];
  #bodies = new Map<string, string>();

  constructor(now: () => number) {
    this.now = now;
  }

  /** For `dashboard.github`, with `env`. It names a variable, so that `gh` is never asked. */
  get settings() {
    return { repository: this.repository, apiUrl: this.url, tokenEnv: 'STAND_IN_TOKEN' };
  }

  get env() {
    return { STAND_IN_TOKEN: this.token };
  }

  get counted(): number {
    return this.requests.filter(({ counted }) => counted).length;
  }

  dispatch({ commit, actor = 'releaser', workflow = PROD_WORKFLOW, branch = 'main', at = this.now() }): GitHubRun {
    const run = new GitHubRun(this.repository, () => this.now(), { workflow, commit, branch, actor, at });
    this.runs.push(run);
    return run;
  }

  /** A stranger's pull request, which runs its own copy of the merge queue's workflow. */
  pullRequest({ commit, at = this.now() }): GitHubRun {
    const run = this.dispatch({ commit, at, actor: 'stranger', workflow: 'osdc-pre-merge.yml' });
    return Object.assign(run, { event: 'pull_request', fork: 'stranger/ci-infra' });
  }

  async start(): Promise<this> {
    const api = await listen(createServer((request, response) => this.#serveApi(request, response)));
    const logs = await listen(createServer((request, response) => this.#serveLog(request, response)));
    [this.url, this.#logsUrl] = [api, logs].map(({ port }) => `http://127.0.0.1:${port}`);
    this.#servers = [api, logs];
    return this;
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.splice(0).map((server) => server.close()));
    if (this.violations.length > 0) throw new Error(`The GitHub stand-in saw: ${this.violations.join('; ')}`);
  }

  #serveApi(request: IncomingMessage, response: ServerResponse): void {
    if (request.method !== 'GET') this.violations.push(`${request.method} ${request.url}`);
    const now = this.now();
    if (now >= this.#resetAt) [this.used, this.#resetAt] = [0, now + 3600];
    const given = request.headers.authorization?.split(' ')[1];
    const limit = given === this.token ? 5000 : 60;
    const isSpent = this.used >= limit;
    let answer = isSpent
      ? refusal(403, 'API rate limit exceeded')
      : this.interfere(request.url) || this.#answer(request, given);
    const etag = answer.status === 200 && `W/"${hashOf(answer.body ?? '')}"`;
    if (etag && etag === request.headers['if-none-match']) answer = { status: 304 };
    const counted = !isSpent && !(answer.status === 304 && given);
    this.used += Number(counted);
    this.requests.push({ path: request.url, status: answer.status, counted });
    response.writeHead(answer.status, {
      'content-type': 'application/json; charset=utf-8',
      date: new Date(now * 1000).toUTCString(),
      'x-ratelimit-limit': limit,
      'x-ratelimit-remaining': Math.max(0, limit - this.used),
      'x-ratelimit-reset': this.#resetAt,
      ...(etag && { etag }),
      ...answer.headers,
    });
    send(response, answer);
  }

  #answer(request: IncomingMessage, token: string | undefined): Answer {
    if (token && token !== this.token) return refusal(401, 'Bad credentials');
    const url = new URL(request.url, this.url);
    const [, repository, rest] = /^\/repos\/([^/]+\/[^/]+)\/actions\/(.*)$/.exec(url.pathname) ?? [];
    if (repository !== this.repository) return NOT_FOUND;
    for (const [route, find] of Object.entries(this.#routes(url, Boolean(token)))) {
      const match = new RegExp(`^${route.replace(/{\w+}/g, '([^/]+)')}$`).exec(rest);
      if (!match) continue;
      try {
        const path = `/repos/{owner}/{repo}/actions/${route}`;
        checkQuery(path, url.searchParams);
        const found = find(match[1], match[2]) ?? NOT_FOUND;
        if ('status' in found) return found;
        const key = hashOf(route + JSON.stringify(found.fields));
        if (!this.#bodies.has(key)) this.#bodies.set(key, validReply(path, found.fields));
        return {
          status: 200,
          body: this.#bodies.get(key),
          headers: found.next ? { link: `<${found.next}>; rel="next"` } : {},
        };
      } catch (error) {
        this.violations.push(error.message);
        return refusal(500, error.message);
      }
    }
    return NOT_FOUND;
  }

  #routes(url: URL, hasToken: boolean): Record<string, (id: string, second: string) => Found | undefined> {
    const now = this.now();
    const runs = this.runs.filter(({ attempts }) => attempts[0].at <= now);
    const ofRun = (answer: (run: GitHubRun, second: string) => Found) => (id: string, second: string) =>
      runs.filter((run) => run.id === Number(id)).map((run) => answer(run, second))[0];
    const paged = <T>(name: string, all: T[], fieldsOf: (item: T) => unknown = (item) => item): Found => {
      const [size, page] = [Number(url.searchParams.get('per_page') ?? 30), Number(url.searchParams.get('page') ?? 1)];
      const next = new URL(url);
      next.searchParams.set('page', String(page + 1));
      const fields = { total_count: all.length, [name]: all.slice((page - 1) * size, page * size).map(fieldsOf) };
      return { fields, next: page * size < all.length ? next.href : undefined };
    };
    const reviewers = [{ type: 'User', reviewer: { login: 'reviewer' } }];
    return {
      workflows: () =>
        paged('workflows', this.workflows, (file) => ({ path: `.github/workflows/${file}`, state: 'active' })),
      'workflows/{workflow_id}/runs': (file) => {
        const own = runs
          .filter(({ workflow }) => workflow === file)
          .sort((a, b) => b.attempts[0].at - a.attempts[0].at || b.id - a.id);
        return own.length > 0 || this.workflows.includes(file)
          ? paged('workflow_runs', own, (run) => runAsOf(run, now))
          : undefined;
      },
      'runs/{run_id}': ofRun((run) => ({ fields: runAsOf(run, now) })),
      'runs/{run_id}/jobs': ofRun((run) => {
        const wanted = (job) => url.searchParams.get('filter') === 'all' || job.run_attempt === run.attempts.length;
        return paged('jobs', jobsAsOf(run, now).filter(wanted));
      }),
      'runs/{run_id}/approvals': ofRun((run) => ({ fields: reviewsAsOf(run, now) })),
      'runs/{run_id}/pending_deployments': ofRun((run) => ({
        fields: jobsAsOf(run, now).some(({ status }) => status === 'waiting') ? [{ reviewers }] : [],
      })),
      'runs/{run_id}/attempts/{attempt_number}': ofRun((run, attempt) => ({
        fields: runAsOf(run, now, Number(attempt)),
      })),
      'jobs/{job_id}/logs': (id) => {
        if (!hasToken) return refusal(403, 'Must have admin rights to Repository.');
        const { finishedAt = Infinity } = this.#job(id) ?? {};
        if (finishedAt > now) return NOT_FOUND;
        if (finishedAt < now - 90 * 86_400) return refusal(410, 'Gone');
        return { status: 302, headers: { location: `${this.#logsUrl}/logs/${id}?sig=signed-for-a-minute` } };
      },
    };
  }

  #job(id: string) {
    return this.runs.flatMap(({ jobs }) => jobs).find((job) => job.id === Number(id));
  }

  #serveLog(request: IncomingMessage, response: ServerResponse): void {
    const { pathname } = new URL(request.url, this.#logsUrl);
    if (JSON.stringify([request.url, request.headers]).includes(this.token))
      this.violations.push('the token reached the log host');
    const answer = request.headers.authorization ? refusal(400, 'Invalid authentication') : this.interfere(pathname);
    if (answer) return send(response.writeHead(answer.status, answer.headers), answer);
    const start = /^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1];
    const log = Buffer.from(this.#job(pathname.split('/')[2])?.log?.() ?? '').subarray(Number(start ?? 0));
    response.writeHead(start ? 206 : 200, { 'content-type': 'text/plain', 'content-length': log.length });
    const pour = (from: number) => {
      if (from >= log.length || response.destroyed) return void response.end();
      const chunk = log.subarray(from, from + 2 ** 18);
      this.logBytes += chunk.length;
      response.write(chunk, () => pour(from + chunk.length));
    };
    pour(0);
  }
}

export function startGitHub(now = () => Math.floor(Date.now() / 1000)): Promise<GitHubStandIn> {
  return new GitHubStandIn(now).start();
}
