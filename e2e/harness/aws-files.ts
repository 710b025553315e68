import type { Keys } from './aws-stand-in';

export const roleArn = (name: string) => `arn:aws:iam::111122223333:role/${name}`;

export const ssoProfile = (name: string) => `[profile ${name}]
sso_session = corp
sso_account_id = 111122223333
sso_role_name = reader
[sso-session corp]
sso_start_url = https://corp.test/start
sso_region = us-west-2
`;

export function keysAsEnvironment(keys: Keys): Record<string, string> {
  return {
    AWS_ACCESS_KEY_ID: keys.accessKeyId,
    AWS_SECRET_ACCESS_KEY: keys.secretAccessKey,
    AWS_SESSION_TOKEN: keys.sessionToken,
  };
}

export function keysAsProfile(name: string, keys: Keys): string {
  const lines = Object.entries(keysAsEnvironment(keys)).map(([key, value]) => `${key.toLowerCase()} = ${value}\n`);
  return `[${name}]\n${lines.join('')}`;
}
