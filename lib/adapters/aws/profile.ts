import { loadSharedConfigFiles } from '@smithy/core/config';
import { profileOf, variableOf, type AwsLogin } from './get-token-command';

export interface AwsFiles {
  configFilepath: string | undefined;
  filepath: string | undefined;
  ignoreCache: true;
}

export function filesOf(login: AwsLogin): AwsFiles {
  return {
    configFilepath: variableOf(login, 'AWS_CONFIG_FILE'),
    filepath: variableOf(login, 'AWS_SHARED_CREDENTIALS_FILE'),
    // The SDK would otherwise read each file once for the life of the process.
    ignoreCache: true,
  };
}

/** The settings of the login's profile; null when no file defines it. */
export async function readProfile(login: AwsLogin): Promise<Record<string, string | undefined> | null> {
  const name = profileOf(login) ?? 'default';
  const { configFile, credentialsFile } = await loadSharedConfigFiles(filesOf(login));
  const defined = Object.hasOwn(configFile, name) || Object.hasOwn(credentialsFile, name);
  return defined ? { ...configFile[name], ...credentialsFile[name] } : null;
}

export async function defaultRegionOf(login: AwsLogin): Promise<string | null> {
  const set = variableOf(login, 'AWS_REGION') ?? variableOf(login, 'AWS_DEFAULT_REGION');
  return set ?? (await readProfile(login))?.region ?? null;
}
