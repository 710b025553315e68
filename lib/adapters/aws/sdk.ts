import {
  fromIni,
  fromNodeProviderChain,
  fromSSO,
  fromTemporaryCredentials,
  fromTokenFile,
} from '@aws-sdk/credential-providers';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { explainNetworkError } from '@/lib/adapters/net/explain-network';
import { PATIENCE_SECONDS, silence } from '@/lib/adapters/net/request';
import { profileOf, variableOf, type AwsLogin } from './get-token-command';
import type { AwsKeys } from './keys';
import { filesOf } from './profile';
import { reachAws } from './transport';

const SESSION_NAME = 'osdc-deploy-audit';

/** The SDK by itself knows no proxy and no time limit. */
const requestHandler: Pick<NodeHttpHandler, 'handle'> = {
  async handle(request) {
    const peer = await reachAws(new URL(`${request.protocol}//${request.hostname}:${request.port ?? ''}`));
    const abortSignal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
    try {
      return await new NodeHttpHandler({ httpAgent: peer.agent, httpsAgent: peer.agent }).handle(request, {
        abortSignal,
      });
    } catch (error) {
      throw explainNetworkError(abortSignal.aborted ? silence() : error, peer);
    }
  },
};

// The watch does the retrying.
const clientConfig = { requestHandler, maxAttempts: 1 };

/** Each call makes a new provider, so that none keeps a login that has since expired or been renewed. */
export function keysFromSdk(
  login: AwsLogin,
  settings: Record<string, string | undefined>,
  region: string,
): Promise<AwsKeys> {
  const profile = profileOf(login) ?? undefined;
  // A region in `clientConfig` would also replace the one that SSO is in.
  const init = { ...filesOf(login), profile, clientConfig, parentClientConfig: { ...clientConfig, region } };
  const webIdentityTokenFile = variableOf(login, 'AWS_WEB_IDENTITY_TOKEN_FILE');
  if (webIdentityTokenFile && !login.profile && !settings.role_arn) {
    const roleSessionName = variableOf(login, 'AWS_ROLE_SESSION_NAME') ?? SESSION_NAME;
    return fromTokenFile({
      ...init,
      webIdentityTokenFile,
      roleArn: variableOf(login, 'AWS_ROLE_ARN'),
      roleSessionName,
    })();
  }
  // `fromIni` doesn't tell the SSO provider which config file to read.
  if (settings.sso_account_id && !settings.role_arn) return fromSSO(init)();
  // A named profile that fails must not fall through to the machine's own role.
  return profile ? fromIni(init)() : fromNodeProviderChain(init)();
}

export function assumeRole(keys: AwsKeys, role: string, region: string): Promise<AwsKeys> {
  return fromTemporaryCredentials({
    masterCredentials: { ...keys },
    params: { RoleArn: role, RoleSessionName: SESSION_NAME },
    clientConfig: { ...clientConfig, region },
  })();
}
