import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { AwsStandIn } from '@/e2e/harness/aws-stand-in';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';

/** A home folder with these AWS files, in which every AWS endpoint is the stand-in. */
export function awsHome(aws: AwsStandIn, { config = '', credentials = '', env = {} }): string {
  const home = scratchFolder();
  writeFileSync(join(home, 'config'), config);
  writeFileSync(join(home, 'credentials'), credentials);
  const files = { AWS_CONFIG_FILE: join(home, 'config'), AWS_SHARED_CREDENTIALS_FILE: join(home, 'credentials') };
  for (const [name, value] of Object.entries({ HOME: home, AWS_ENDPOINT_URL: aws.url, ...files, ...env })) {
    vi.stubEnv(name, value as string);
  }
  onTestFinished(() => void vi.unstubAllEnvs());
  aws.calls.length = 0;
  return home;
}
