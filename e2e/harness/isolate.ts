import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Loaded before every test: nothing may find the machine's own credentials, proxy or settings.
for (const name of Object.keys(process.env)) {
  if (/^(AWS_|GH_|GITHUB_TOKEN|DEPLOY_AUDIT_|(https?|no|all)_proxy$)/i.test(name)) delete process.env[name];
}
const nowhere = join(tmpdir(), 'deploy-audit-tests-no-such-file');
Object.assign(process.env, {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_CONFIG_FILE: nowhere,
  AWS_SHARED_CREDENTIALS_FILE: nowhere,
  GH_CONFIG_DIR: nowhere,
  KUBECONFIG: nowhere,
  NEXT_TELEMETRY_DISABLED: '1',
});
