import { MIB, readText } from '@/lib/adapters/files/read-text';
import { messageOf, UsageError } from '@/lib/core/errors/errors';

type Env = Record<string, string | undefined>;

export interface GateSecrets {
  tokens: string[];
  clientSecret?: string;
  sessionSecret?: string;
}

const LEAST_LENGTH = 32;
const MAKE_ONE = `Use at least ${LEAST_LENGTH} random characters, as from: openssl rand -hex 32`;

/** From `NAME`, or the file that `NAME_FILE` names. `NAME` is then unset, so that no child process inherits it. */
async function takeSecret(name: string, env: Env): Promise<string | undefined> {
  const [value, file] = [env[name]?.trim(), env[`${name}_FILE`]];
  delete env[name];
  if (value && file) throw new UsageError(`Both ${name} and ${name}_FILE are set. Keep one.`);
  if (!file) return value || undefined;
  const text = await readText(file, MIB).catch((error: unknown) => {
    throw new UsageError(`${name}_FILE: ${messageOf(error)}`);
  });
  return text.trim() || undefined;
}

/** One token a line, or separated by commas; `#` starts a comment. */
async function takeTokens(name: string, env: Env): Promise<string[]> {
  const tokens = ((await takeSecret(name, env)) ?? '')
    .replace(/(^|\s)#.*/g, '')
    .split(/[\s,]+/)
    .filter(Boolean);
  const weak = tokens.findIndex((token) => token.length < LEAST_LENGTH || !/^[!-~]+$/.test(token));
  if (weak >= 0) throw new UsageError(`Token ${weak + 1} of ${name} is too short, or not ASCII. ${MAKE_ONE}`);
  return tokens;
}

export async function takeGateSecrets(env: Env): Promise<GateSecrets> {
  const sessionSecret = await takeSecret('DEPLOY_AUDIT_SESSION_SECRET', env);
  if (sessionSecret && sessionSecret.length < LEAST_LENGTH) {
    throw new UsageError(`DEPLOY_AUDIT_SESSION_SECRET is too short. ${MAKE_ONE}`);
  }
  return {
    sessionSecret,
    clientSecret: await takeSecret('DEPLOY_AUDIT_OIDC_CLIENT_SECRET', env),
    // A ServiceMonitor sends a Secret's key whole, so its token can't stand in the list.
    tokens: [
      ...(await takeTokens('DEPLOY_AUDIT_TOKENS', env)),
      ...(await takeTokens('DEPLOY_AUDIT_SCRAPE_TOKEN', env)),
    ],
  };
}
