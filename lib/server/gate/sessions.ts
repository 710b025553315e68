import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Exchange } from '@/lib/server/http/exchange';
import { endAfter } from './login';
import type { SealedCookies } from './sealed-cookies';

const COOKIE = { name: 'deploy_audit_session', path: '/' };

type Session = { id: string; name: string };

/** The ids of ended sessions, where they outlast this process. */
export type SignOuts = Pick<Set<string>, 'has'> & { add(session: string): void };

/** A session lives in its cookie, so that it survives a restart and holds on every replica. */
export class Sessions {
  private readonly cookies: SealedCookies;
  private readonly length: number;
  /** These hold even while the disk refuses them. */
  private readonly signedOut = new Set<string>();
  private readonly open = new Map<ServerResponse, string>();

  constructor(
    cookies: SealedCookies,
    length: number,
    private readonly stored: SignOuts | undefined,
  ) {
    this.cookies = cookies;
    this.length = length;
  }

  begin(exchange: Exchange, name: string): Promise<void> {
    return this.cookies.write(exchange, COOKIE, { id: randomUUID(), name }, this.length);
  }

  /** Gives the name of who is signed in, and ties the response to their session. */
  async join(exchange: Exchange): Promise<string | null> {
    const session = await this.cookies.read<Session>(exchange, COOKIE);
    const { response } = exchange;
    if (!session || this.signedOut.has(session.id) || this.stored?.has(session.id)) return null;
    if (!response.closed) {
      endAfter(exchange, session.exp * 1000 - Date.now());
      this.open.set(response, session.id);
      response.once('close', () => this.open.delete(response));
    }
    return session.name;
  }

  async end(exchange: Exchange): Promise<void> {
    const session = await this.cookies.read<Session>(exchange, COOKIE);
    this.cookies.clear(exchange, COOKIE);
    if (!session || this.signedOut.has(session.id)) return;
    this.signedOut.add(session.id);
    this.stored?.add(session.id);
    setTimeout(() => this.signedOut.delete(session.id), session.exp * 1000 - Date.now() + 1000).unref();
    for (const [response, id] of this.open) if (id === session.id) response.destroy();
  }
}
