import { once } from 'node:events';
import type { IncomingMessage, RequestOptions } from 'node:http';
import { routeFromEnvironment } from '@/lib/adapters/net/proxy';
import type { Ask, Question, Reply } from '@/lib/core/document/command';
import { UsageError } from '@/lib/core/errors/errors';
import { terminalText } from '@/lib/core/text/outside-text';

// Most of a command's time is its start, so whatever only some servers need is loaded only for them.

/** A server that has just started waits for its clusters, and then for git. */
const PATIENCE_SECONDS = 60;

/** The server may answer if it is asked again. */
export class ServerDown extends UsageError {}

function addressOf(server: string): URL {
  const url = URL.canParse(server) ? new URL(server) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new UsageError('--server is no address. Write it like https://deploys.example.org.');
  if (url.username || url.password)
    throw new UsageError('--server holds a login. Leave it out, and put a token in DEPLOY_AUDIT_TOKEN.');
  return url;
}

async function get(url: URL, headers: Record<string, string>, signal: AbortSignal): Promise<[IncomingMessage, string]> {
  const route = routeFromEnvironment(url);
  const secure = url.protocol === 'https:';
  const ca = secure ? await (await import('@/lib/adapters/net/agent')).systemRoots() : undefined;
  const agent = route.proxy ? await (await import('@/lib/adapters/net/agent')).agentFor(url, route, ca) : false;
  const options: RequestOptions & { ca?: string } = { headers, agent, ca, signal };
  try {
    const request = (await (secure ? import('node:https') : import('node:http'))).get(url, options);
    const [response] = (await once(request, 'response', { signal })) as [IncomingMessage];
    let body = '';
    for await (const chunk of response.setEncoding('utf8')) body += chunk as string;
    return [response, body];
  } catch (error) {
    const { explainNetworkError } = await import('@/lib/adapters/net/explain-network');
    const cause = signal.aborted ? new Error(`no answer came within ${PATIENCE_SECONDS} s`) : error;
    const refresh = "Check --server, and that SSL_CERT_FILE or the system's store has your company's authority.";
    const isTls = /CERT|UNABLE_TO/.test((error as NodeJS.ErrnoException).code ?? '');
    throw new ServerDown(explainNetworkError(cause, { url, route, refresh: isTls ? refresh : '' }).message.trim());
  } finally {
    if (agent) agent.destroy();
  }
}

function parsed(body: string): Partial<Reply> & { error?: { code?: string; message?: string } } {
  try {
    return (JSON.parse(body) as object | null) ?? {};
  } catch {
    return {};
  }
}

function refusal(url: URL, { statusCode = 0, headers }: IncomingMessage, body: string, hasToken: boolean): UsageError {
  const { origin } = url;
  const { code, message = '' } = parsed(body).error ?? {};
  const said = terminalText([String(message).slice(0, 300)]);
  const token = hasToken
    ? "It must be one of the server's DEPLOY_AUDIT_TOKENS."
    : "Set DEPLOY_AUDIT_TOKEN to one of the server's DEPLOY_AUDIT_TOKENS.";
  if (statusCode >= 300 && statusCode < 400) {
    const to = URL.canParse(headers.location ?? '', origin)
      ? new URL(headers.location ?? '', origin).origin
      : 'nowhere';
    return new UsageError(
      `${origin} redirects to ${to}, and a redirect is never followed. If the dashboard is there, name that in --server. If a login is, the proxy in front must let a bearer token through to /api/v1.`,
    );
  }
  if (code === 'foreign-host') return new UsageError(`${origin} refused: ${said}`);
  if (statusCode === 401 || statusCode === 403)
    return new UsageError(`${origin} ${hasToken ? 'refused the token' : 'wants a login'} (${statusCode}). ${token}`);
  if (statusCode >= 500 || statusCode === 429)
    return new ServerDown(`${origin} can't answer now (${statusCode}). ${said || 'Check that the dashboard is up.'}`);
  if (code === 'unknown-command') return new UsageError(`${origin} is too old for this. ${said} Upgrade it.`);
  if (statusCode === 404)
    return new UsageError(
      `${origin} is too old for --server, which takes 0.3.0 or later, or it is no dashboard (404).`,
    );
  return new UsageError(`${origin} didn't answer as a dashboard does (${statusCode}). Check --server. ${said}`.trim());
}

/** Asks a running dashboard. Nothing here follows a redirect, so the token goes to that host alone. */
export function serverAt(server: string, givenToken: string | undefined): Ask {
  const { origin } = addressOf(server);
  const token = givenToken?.trim();
  if (token && !/^[!-~]+$/.test(token))
    throw new UsageError('DEPLOY_AUDIT_TOKEN has a space or a line break in it. It holds one token alone.');
  const headers = { accept: 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  return async ({ command, given, form, width }: Question) => {
    const query = new URLSearchParams({ ...given, form, ...(width && { width: String(width) }) });
    const url = new URL(`/api/v1/commands/${command}?${query.toString()}`, origin);
    const [response, body] = await get(url, headers, AbortSignal.timeout(PATIENCE_SECONDS * 1000));
    const { output, warnings, complaint, exitCode } = parsed(body);
    const isReply = typeof output === 'string' && typeof complaint === 'string' && typeof exitCode === 'number';
    if (response.statusCode !== 200 || !isReply || !Array.isArray(warnings))
      throw refusal(url, response, body, Boolean(token));
    return { output, warnings, complaint, exitCode };
  };
}
