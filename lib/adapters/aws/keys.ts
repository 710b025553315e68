import { z } from 'zod';
import { quotable } from '@/lib/adapters/login/redact';
import { type Expiring, Renewing } from '@/lib/adapters/login/renewing';
import { runProgram } from '@/lib/adapters/login/run-program';
import { messageOf } from '@/lib/core/errors/errors';
import { AccessError, notLoggedIn } from '@/lib/core/fleet/access-check';
import { shellCommand } from '@/lib/core/text/shell';
import type { AwsKeys } from './aws-keys';
import type { AwsRegion } from './endpoint';
import { saysSsoExpired, ssoExpired } from './expired-login';
import { type AwsLogin, describeLogin, profileOf, usesKeysInEnvironment, variableOf } from './get-token-command';
import { readProfile } from './profile';

/** Keys that name no end are read again this often, since tools rewrite ~/.aws/credentials with fresh ones. */
const UNDATED_KEYS_MS = 15 * 60_000;

const logins = new Map<string, Renewing<AwsKeys & Expiring>>();

/** One set of keys per login, however many clusters use it. `region` is where STS is asked, if it must be. */
export function keysOf(login: AwsLogin, region: AwsRegion): Renewing<AwsKeys & Expiring> {
  const id = JSON.stringify(login);
  const keys =
    logins.get(id) ??
    new Renewing(async () => {
      const found = await findKeys(login, region).catch((error: unknown) => {
        throw explain(error, login);
      });
      return { ...found, expiresAt: found.expiration?.getTime() ?? Date.now() + UNDATED_KEYS_MS };
    });
  logins.set(id, keys);
  return keys;
}

async function findKeys(login: AwsLogin, region: AwsRegion): Promise<AwsKeys> {
  if (!login.role) return ownKeys(login, region);
  const source = keysOf({ profile: login.profile, role: null, env: login.env }, region);
  const own = await source.get();
  const { assumeRole } = await import('./sdk');
  return assumeRole(own, { arn: login.role, sessionName: login.sessionName }, region).catch((error: unknown) => {
    source.drop(own);
    throw error;
  });
}

/** In the AWS CLI's order, which is not the SDK's: keys in the environment go before `AWS_PROFILE`. */
async function ownKeys(login: AwsLogin, region: AwsRegion): Promise<AwsKeys> {
  if (usesKeysInEnvironment(login)) {
    return {
      accessKeyId: variableOf(login, 'AWS_ACCESS_KEY_ID') ?? '',
      secretAccessKey: variableOf(login, 'AWS_SECRET_ACCESS_KEY') ?? '',
      sessionToken: variableOf(login, 'AWS_SESSION_TOKEN'),
    };
  }
  const [name, profile] = [profileOf(login), await readProfile(login)];
  if (name && !profile) {
    const command = shellCommand('aws', 'configure', 'sso', '--profile', name);
    throw notLoggedIn(`The AWS profile ${name} doesn't exist.`, `Create it with \`${command}\`, or name another.`);
  }
  if (profile?.credential_process && !profile.role_arn && !profile.aws_access_key_id) {
    return keysFromProcess(profile.credential_process, login);
  }
  return (await import('./sdk')).keysFromSdk(login, profile ?? {}, region);
}

const printedKeys = z.object({
  AccessKeyId: z.string(),
  SecretAccessKey: z.string(),
  SessionToken: z.string().nullish(),
  Expiration: z.coerce.date().nullish(),
});

/** The SDK would run it with no time limit. */
async function keysFromProcess(command: string, login: AwsLogin): Promise<AwsKeys> {
  const result = await runProgram(command, [], { env: { ...process.env, ...login.env }, shell: true });
  if (result.outcome === 'missing') throw new Error('its credential_process was not found');
  if (result.outcome === 'failed') throw new Error(`its credential_process ${result.how}. ${quotable(result.stderr)}`);
  try {
    const printed = printedKeys.parse(JSON.parse(result.stdout));
    return {
      accessKeyId: printed.AccessKeyId,
      secretAccessKey: printed.SecretAccessKey,
      sessionToken: printed.SessionToken ?? undefined,
      expiration: printed.Expiration ?? undefined,
    };
  } catch {
    throw new Error('its credential_process printed no keys');
  }
}

function explain(error: unknown, login: AwsLogin): AccessError {
  if (error instanceof AccessError) return new AccessError({ ...error.fault, step: 'credentials' });
  const [message, profile] = [messageOf(error), profileOf(login)];
  if (saysSsoExpired(message)) return ssoExpired(profile);
  if (message.includes('Could not load credentials from any providers')) {
    return notLoggedIn('No AWS credentials were found.', 'Set AWS_PROFILE, or give the pod or machine an IAM role.');
  }
  const check = shellCommand('aws', 'sts', 'get-caller-identity', ...(profile ? ['--profile', profile] : []));
  const trust = login.role
    ? ', and that the role trusts that identity for sts:AssumeRole (under Pod Identity, for sts:TagSession too)'
    : '';
  return notLoggedIn(`Can't use ${describeLogin(login)}: ${quotable(message)}.`, `Check \`${check}\`${trust}.`);
}
