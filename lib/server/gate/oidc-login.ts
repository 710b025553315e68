import { randomBytes } from 'node:crypto';
import { log } from '@/lib/adapters/log/log';
import { SIGN_OUT_PATH, type Viewer } from '@/lib/core/pages/viewer';
import { MINUTE } from '@/lib/core/time/time';
import { type Exchange, redirect, refuse, wantsPage } from '@/lib/server/http/exchange';
import { sendNotice } from '@/lib/server/http/notice';
import { parseUrl } from './addresses';
import { isAllowed, nameOf, whyNotAllowed } from './admission';
import { type Checks, describeFailure, IdentityProvider, newChecks } from './identity-provider';
import type { Login } from './login';
import { type Cookie, SealedCookies } from './sealed-cookies';
import type { GateSecrets } from './secrets';
import { Sessions, type SignOuts } from './sessions';
import type { OidcSettings } from './settings';

const CALLBACK_PATH = '/auth/callback';
const SIGNED_OUT_PATH = '/auth/signed-out';
const TIME_TO_SIGN_IN = 30 * MINUTE;
/** Sealed, a longer link would not fit in a cookie. */
const LONGEST_LINK = 2000;

type PendingLogin = Checks & { next: string };

/** One for each login under way, so that several tabs can sign in at once. */
function pendingCookie(state: string): Cookie {
  return { name: `deploy_audit_login_${state.replace(/\W/g, '').slice(0, 8)}`, path: CALLBACK_PATH };
}

/** Where to go after the login: a page of ours, whatever was asked for. */
export function destination(next: string | null, origin: string): string {
  const url = parseUrl(next ?? '/', origin);
  if (url?.origin !== origin || !url.pathname.startsWith('/') || url.pathname.startsWith('/auth/')) return '/';
  return [url.pathname + url.search, url.pathname].find((link) => link.length <= LONGEST_LINK) ?? '/';
}

export class OidcLogin implements Login {
  private readonly settings: OidcSettings;
  private readonly origin: string;
  private readonly provider: IdentityProvider;
  private readonly cookies: SealedCookies;
  private readonly sessions: Sessions;

  constructor(settings: OidcSettings, secrets: GateSecrets, origin: string, signOuts: SignOuts | undefined) {
    this.settings = settings;
    this.origin = origin;
    this.provider = new IdentityProvider(settings, secrets.clientSecret, origin + CALLBACK_PATH);
    // The settings are part of the key, so that nobody stays in under rules that have changed.
    const secret = (secrets.sessionSecret ?? randomBytes(32).toString('hex')) + JSON.stringify(settings);
    this.cookies = new SealedCookies(secret, origin.startsWith('https:'));
    this.sessions = new Sessions(this.cookies, settings.sessionLength, signOuts);
    // A provider that is down must not stop alerts, metrics or those who are signed in.
    this.provider.discover().catch((error: unknown) => this.reportFailure(error));
  }

  async admit(exchange: Exchange): Promise<Viewer | null> {
    const name = await this.sessions.join(exchange);
    return name === null ? null : { name, signOut: 'form' };
  }

  challenge(exchange: Exchange): void {
    if (wantsPage(exchange)) return redirect(exchange, this.loginLink(exchange.request.url ?? '/'));
    const message = 'Sign in with a browser, or send the header "Authorization: Bearer TOKEN".';
    refuse(exchange, { status: 401, code: 'unauthenticated', title: 'Not signed in', message });
  }

  async handleFlow(exchange: Exchange): Promise<boolean> {
    switch (`${exchange.request.method} ${exchange.path}`) {
      case 'GET /auth/login':
        await this.begin(exchange);
        return true;
      case `GET ${CALLBACK_PATH}`:
        await this.finish(exchange);
        return true;
      case `POST ${SIGN_OUT_PATH}`:
        await this.sessions.end(exchange);
        // Not to a page of the dashboard: the provider would sign them straight back in.
        redirect(exchange, SIGNED_OUT_PATH);
        return true;
      case `GET ${SIGNED_OUT_PATH}`:
        sendNotice(exchange, {
          status: 200,
          title: 'You are signed out',
          message: 'You may still be signed in at your identity provider.',
          link: { text: 'Sign in again', url: this.loginLink('/') },
        });
        return true;
      default:
        return false;
    }
  }

  /** At the public URL, since that is where the provider sends the browser and its cookie back to. */
  private loginLink(next: string): string {
    return `${this.origin}/auth/login?${new URLSearchParams({ next })}`;
  }

  private async begin(exchange: Exchange): Promise<void> {
    const pending = { ...newChecks(), next: destination(exchange.query.get('next'), this.origin) };
    try {
      const url = await this.provider.loginUrl(pending, exchange.query.has('switch'));
      await this.cookies.write(exchange, pendingCookie(pending.state), pending, TIME_TO_SIGN_IN);
      redirect(exchange, url.href);
    } catch (error) {
      this.fail(exchange, error, pending.next);
    }
  }

  private async finish(exchange: Exchange): Promise<void> {
    const cookie = pendingCookie(exchange.query.get('state') ?? '');
    const pending = await this.cookies.read<PendingLogin>(exchange, cookie);
    if (!pending) {
      const message = 'It took too long, was already used, or began in another browser. Signing in needs cookies.';
      const link = { text: 'Sign in again', url: this.loginLink('/') };
      return refuse(exchange, { status: 400, code: 'login-expired', title: 'This login has expired', message, link });
    }
    this.cookies.clear(exchange, cookie);
    const claims = await this.provider
      .claims(exchange.query, pending)
      .catch((error: unknown) => this.fail(exchange, error, pending.next));
    if (!claims) return;

    const user = nameOf(claims);
    if (!isAllowed(claims, this.settings)) {
      const reason = whyNotAllowed(claims, this.settings);
      log.warn({ user }, `Login refused. ${reason}`);
      const message = `${reason} Ask whoever runs this dashboard for access.`;
      const link = { text: 'Use another account', url: `${this.loginLink(pending.next)}&switch` };
      return refuse(exchange, { status: 403, code: 'forbidden', title: 'This account has no access', message, link });
    }
    log.info({ user }, `${user} signed in`);
    await this.sessions.begin(exchange, user);
    redirect(exchange, this.origin + pending.next);
  }

  private reportFailure(error: unknown): string {
    const message = `The login at ${this.settings.issuer} failed: ${describeFailure(error)}`;
    log.warn(message);
    return message;
  }

  private fail(exchange: Exchange, error: unknown, next: string): void {
    const message = this.reportFailure(error);
    const link = { text: 'Try again', url: this.loginLink(next) };
    refuse(exchange, { status: 502, code: 'login-failed', title: "Couldn't sign you in", message, link });
  }
}
