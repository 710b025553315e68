import { createHmac } from 'node:crypto';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { agentFor } from '@/lib/adapters/net/agent';
import { routeFromEnvironment } from '@/lib/adapters/net/proxy';

/** Both are secrets. */
export interface Receiver {
  url: URL;
  secret: string | null;
}

export interface Delivery {
  id: string;
  event: string;
  body: string;
}

/** Why a delivery didn't get through. */
export interface Setback {
  /** Fit for a page: it holds no part of the URL, and nothing that the receiver wrote. */
  reason: string;
  /** The receiver is there, and objects to this very message. */
  refused?: boolean;
  retryAfterSeconds?: number;
}

const PATIENCE_SECONDS = 10;
const REFUSALS = new Set([400, 413, 422]);

function headersOf({ secret }: Receiver, { id, event, body }: Delivery): Record<string, string> {
  const signature = secret && `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  return {
    'Content-Type': 'application/json',
    'User-Agent': 'deploy-audit',
    'X-Deploy-Audit-Delivery': id,
    'X-Deploy-Audit-Event': event,
    ...(signature ? { 'X-Deploy-Audit-Signature-256': signature } : {}),
  };
}

function setbackOf({ statusCode: status = 0, headers }: IncomingMessage): Setback | null {
  if (status >= 200 && status < 300) return null;
  // Following one would hand the alert, and its signature, to an address that nobody configured.
  const note = status >= 300 && status < 400 ? ', a redirect, which is never followed' : '';
  const retryAfterSeconds = Number(headers['retry-after']) || undefined;
  return { reason: `the receiver answered ${status}${note}`, refused: REFUSALS.has(status), retryAfterSeconds };
}

/** Posts once, and never throws. Null means delivered. */
export async function post(receiver: Receiver, delivery: Delivery, stop: AbortSignal): Promise<Setback | null> {
  const { url } = receiver;
  let agent: http.Agent | undefined;
  let timer: NodeJS.Timeout | undefined;
  let giveUp = (): void => {};
  let way = '';
  try {
    const route = routeFromEnvironment(url);
    if (route.proxy) way = ` ${route.description}`;
    agent = await agentFor(url, route);
    return await new Promise<Setback | null>((resolve, reject) => {
      const options = { method: 'POST', agent, headers: headersOf(receiver, delivery) };
      const request = (url.protocol === 'https:' ? https : http).request(url, options);
      giveUp = () => {
        resolve({ reason: `the receiver gave no answer${way} within ${PATIENCE_SECONDS} s` });
        request.destroy();
      };
      timer = setTimeout(giveUp, PATIENCE_SECONDS * 1000);
      stop.addEventListener('abort', giveUp);
      request.on('response', (response) => resolve(setbackOf(response.on('error', () => {}))));
      request.on('error', reject).end(delivery.body);
    });
  } catch (error) {
    // Only the code: a message would name the host.
    const { code = 'check HTTPS_PROXY' } = error as NodeJS.ErrnoException;
    return { reason: `the receiver can't be reached${way} (${code})` };
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', giveUp);
    agent?.destroy();
  }
}
