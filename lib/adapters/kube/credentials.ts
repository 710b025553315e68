import { basename } from 'node:path';
import { createSecureContext } from 'node:tls';
import { saysSsoExpired } from '@/lib/adapters/aws/expired-login';
import { describeLogin, readGetTokenCommand, type TokenOrder } from '@/lib/adapters/aws/get-token-command';
import { Renewing } from '@/lib/adapters/login/renewing';
import { messageOf } from '@/lib/core/errors/errors';
import { notLoggedIn } from '@/lib/core/fleet/access-check';
import type { Credential } from './credential';
import { runExecPlugin } from './exec-plugin';
import type { ContextEntry } from './kubeconfig';
import type { ClusterEntry, ExecEntry, UserEntry } from './kubeconfig-file';
import { COPY_RAW, readNamedFile, readPem } from './pem';

export interface Identity {
  /** Completes "logs in with …". */
  description: string;
  /** What to do about a 401. */
  whenRefused: string;
  credential: Renewing<Credential>;
  headers: Record<string, string | string[]>;
}

/** Token files and certificates are rotated in place. */
const REREAD_FILES_MS = 120_000;
const CLI_REST_MS = 3000;

/** Contexts with the same user share one credential, so its plugin runs once at a time. */
const credentials = new Map<string, Renewing<Credential>>();
/** By AWS login: the end of the queue for the AWS CLI, and its latest failure. */
const cliTurns = new Map<string, Promise<{ error: unknown; at: number } | null>>();

export function eksIdentity(order: TokenOrder): Identity {
  return {
    description: `an EKS token for ${describeLogin(order.login)}`,
    whenRefused: `Renew its keys if they have expired; else give it an access entry on the EKS cluster ${order.clusterName}.`,
    credential: new Renewing<Credential>(() => mint(order)),
    headers: {},
  };
}

export function identityOf({ user, cluster }: ContextEntry, rewrite: string): Identity {
  // As for kubectl, a stored credential goes before a plugin.
  const stored = user && describeStored(user);
  const exec = stored ? null : user?.exec;
  const order = exec && readGetTokenCommand(exec.command, exec.args, exec.env);
  const id = JSON.stringify([user, exec?.provideClusterInfo && cluster]);
  const credential =
    credentials.get(id) ??
    new Renewing<Credential>(async () => {
      if (exec) return usable(await (order ? mintOrAskCli(order, exec, cluster) : runExecPlugin(exec, cluster)));
      return user ? usable(await storedCredential(user)) : { expiresAt: Infinity };
    });
  credentials.set(id, credential);
  const about = order
    ? eksIdentity(order)
    : {
        description: exec ? `the credential plugin ${basename(exec.command)}` : (stored ?? 'no credentials'),
        whenRefused: exec ? 'Log in again, and check that the cluster knows this identity.' : rewrite,
      };
  return { ...about, credential, headers: impersonation(user) };
}

async function mint(order: TokenOrder): Promise<Credential> {
  return (await import('@/lib/adapters/aws/eks-token')).mintEksToken(order);
}

/** The AWS CLI has caches of its own (MFA, role keys that outlive an SSO session), so kubectl may work where the SDK can't. */
async function mintOrAskCli(order: TokenOrder, exec: ExecEntry, cluster: ClusterEntry): Promise<Credential> {
  try {
    return await mint(order);
  } catch (sdkError) {
    // One cluster asks at a time, and its failure stands for all that share the login.
    const login = JSON.stringify([exec.command, order.login]);
    const turn = Promise.resolve(cliTurns.get(login)).then(async (failure) => {
      if (failure && Date.now() - failure.at < CLI_REST_MS) return { failure };
      return runExecPlugin(exec, cluster).then(
        (credential) => ({ credential, failure: null }),
        (error: unknown) => ({ failure: { error, at: Date.now() } }),
      );
    });
    cliTurns.set(
      login,
      turn.then(({ failure }) => failure),
    );
    const outcome = await turn;
    if ('credential' in outcome) return outcome.credential;
    throw saysSsoExpired(messageOf(outcome.failure.error)) ? outcome.failure.error : sdkError;
  }
}

export async function tokenFileCredential(tokenFile: string): Promise<Credential> {
  const token = (await readNamedFile(tokenFile, 'credentials')).trim();
  return usable({ token, expiresAt: Date.now() + REREAD_FILES_MS });
}

async function storedCredential(user: UserEntry): Promise<Credential> {
  const provider = user['auth-provider'];
  if (provider && !provider.config?.['id-token']) {
    throw notLoggedIn(`The auth-provider ${provider.name} has no ID token.`, 'Use its exec plugin in the kubeconfig.');
  }
  // As for kubectl, the file goes first, and `token` stands in while it can't be read.
  const orToken = (error: unknown): string => {
    if (!user.token) throw error;
    return '';
  };
  const fromFile = user.tokenFile && (await readNamedFile(user.tokenFile, 'credentials').catch(orToken)).trim();
  return {
    token: fromFile || (user.token ?? provider?.config?.['id-token']),
    basic: user.username && `${user.username}:${user.password ?? ''}`,
    cert: await readPem(user, 'client-certificate'),
    key: await readPem(user, 'client-key'),
    expiresAt: Date.now() + REREAD_FILES_MS,
  };
}

/** Else it would fail inside the request, and look like a fault of the network. */
function usable(credential: Credential): Credential {
  const { token = '', cert, key } = credential;
  if (token === 'REDACTED') throw notLoggedIn("The kubeconfig's token is redacted.", COPY_RAW);
  if (/[^ -~]/.test(token)) throw notLoggedIn('The token holds a line break or a stray character.', 'Copy it again.');
  try {
    if (cert || key) createSecureContext({ cert: cert ?? 'missing', key: key ?? 'missing' });
  } catch {
    throw notLoggedIn("The client certificate and key can't be read, or are not a pair.", 'Get both again.');
  }
  return credential;
}

function describeStored(user: UserEntry): string | null {
  if (user.tokenFile) return `the token in ${user.tokenFile}`;
  if (user.token || user['auth-provider']) return "the kubeconfig's token";
  if (user['client-certificate'] || user['client-certificate-data']) return 'a client certificate';
  return user.username ? "the kubeconfig's password" : null;
}

/** `acme.com/project` can't stand in a header's name as it is. */
function inHeaderName(key: string): string {
  return encodeURIComponent(key).replace(/[()]/g, (bracket) => (bracket === '(' ? '%28' : '%29'));
}

function impersonation(user: UserEntry | null): Identity['headers'] {
  if (!user?.as) return {};
  const extras = Object.entries(user['as-user-extra'] ?? {}).map(
    ([key, values]) => [`impersonate-extra-${inHeaderName(key)}`, values] as const,
  );
  return {
    ...Object.fromEntries(extras),
    'impersonate-user': user.as,
    ...(user['as-uid'] && { 'impersonate-uid': user['as-uid'] }),
    ...(user['as-groups'].length > 0 && { 'impersonate-group': user['as-groups'] }),
  };
}
