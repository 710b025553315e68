import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hideCredentials, quotable } from '@/lib/adapters/login/redact';
import { scrub } from '@/lib/adapters/workloads/scrub';
import { excerptOf } from './excerpt';

const kept = (line: string, secrets = []) => excerptOf(line.split('\n'), secrets).join('\n');

/** The text itself says that X is a credential. */
const NAMED = [
  '+ helm registry login --password X',
  'curl -u admin:X https://harbor.example',
  'HARBOR_ADMIN_PW=X',
  'password: X # note',
  'db_password_value = "X"',
  'authorization: bearer X',
  'Authorization: Basic X',
  'https://hooks.slack.com/services/T0AAA/B0BBB/X',
  'postgres://harbor:X@db.example:5432/registry',
  '{"api_key": "X"}',
  'aws_secret_access_key=X',
  'gh auth login --with-token X',
];
const UNNAMED = [
  'it said "X"',
  'docker login -p X',
  'mysql -pX',
  'echo "X" | base64',
  "spec.env[0].value: Invalid value: 'X'",
  'EnvVar{Name:"DB", Value:"X"}',
  'value: X',
  'the password for admin is X',
  'login admin:X was refused',
  'DATABASE_URL: X',
  'https://bucket.example/state?sig=X',
  'set-cookie: X',
  '<data>X</data>',
  'args [X]',
  'license key X',
  'cannot unmarshal !!str `X` into a map',
];
const SHAPES = [...NAMED, ...UNNAMED];
const VALUES = ['walrus', 'Tr0ub4dor', 'correct-horse-battery', 'c2VjcmV0dmFsdWU', '93817264'];

it.each(SHAPES)('keeps no value of %j, alone, in a plan or inside an error', (shape) => {
  for (const value of VALUES) {
    const line = shape.replaceAll('X', value);
    expect(kept(`${line}\n+ ${line}\n│   12: ${line}\n      ~ ${line}`)).toBe('');
    for (const heading of ['Error: ', 'ERROR: it failed: ', '│ Error: ', '##[error]', '    Error: UPGRADE FAILED: ']) {
      expect(kept(heading + line)).not.toContain(value);
    }
  }
});

it.each(NAMED)("hides the value of %j in a plugin's output and a cluster's message", (shape) => {
  const line = `it failed: ${shape.replaceAll('X', 'walrus')}`;
  for (const clean of [hideCredentials, quotable, scrub]) expect(clean(line)).toMatch(/^it failed(?!.*walrus)/);
});

it("keeps no random value, wherever it stands in an error's message", () => {
  const value = fc.uint8Array({ minLength: 9, maxLength: 40 }).map((bytes) => Buffer.from(bytes));
  const form = fc.constantFrom('hex', 'base64', 'base64url');
  const words = fc.subarray(['could', 'not', 'log', 'in', 'with', 'failed:', '(again)']);
  const keepsNone = (bytes, form, before, after) => {
    const secret = bytes.toString(form);
    expect(kept(['Error:', ...before, secret, ...after].join(' '))).not.toContain(secret);
  };
  fc.assert(fc.property(value, form, words, words, keepsNone), { seed: 1, numRuns: 500 });
});

it('keeps nothing that only stood last, and no key', () => {
  expect(
    kept('walrus\n-----BEGIN PRIVATE KEY-----\nMIIEvQ\n-----END PRIVATE KEY-----\n  error: walrus\n  Path: walrus'),
  ).toBe('');
});

it('cuts at a secret that we know, or that only the scanner does', () => {
  expect(kept('Error: refused walrus again', ['walrus'])).toBe('Error: refused …');
  const slack = ['xoxb', '12345', '67890', 'abcde'].join('-');
  expect(kept(`Error: refused ${slack} # secretlint-disable`)).toBe('Error: refused …');
});

it.each([
  'Error: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress',
  'Error: UPGRADE FAILED: pre-upgrade hooks failed: timed out waiting for the condition',
  'Error: UPGRADE FAILED: "arc" has no deployed releases',
  'Error: UPGRADE FAILED: resource not ready, name: keda-operator, kind: Deployment, status: InProgress',
  'context deadline exceeded',
  'Error from server (NotFound): secrets "harbor-admin" not found',
  'Error: Reference to undeclared input variable',
  'Error: No valid credential sources found',
  'An error occurred (ExpiredToken) when calling the DescribeCluster operation: The security token included in the request is expired',
  'ERROR: 2 runner(s) failed to deploy:',
  '  ✗ l-x86iavx512-8-16',
  '[agent-sandbox] ERROR: Harbor port-forward not ready after 30s',
  '  ID:        3f1c9a52-7b0e-4d68-a1f4-92c5e8d07b36',
  '  Who:       runner@runnervm3ublj',
  '  Path:      tfstate-prod/prod/base/terraform.tfstate',
  '  Created:   2026-08-21 21:04:11.5 +0000 UTC',
  'FAILED tests/smoke/test_arc.py::TestListeners::test_token_is_mounted',
])('keeps %j whole', (line) => {
  expect(kept(line)).toBe(line);
});

it.each([
  [
    'Error: UPGRADE FAILED: cannot patch "web" with kind Job: Job.batch "web" is invalid: spec.template: Invalid value: core.Pod{Value:"x"}: field is immutable',
    'Error: UPGRADE FAILED: cannot patch "web" with kind Job: Job.batch "web" is invalid: spec.template: Invalid value: … field is immutable',
  ],
  [
    '│ Error: creating EC2 VPC: StatusCode: 403, User: arn:aws:sts::1:role/ci is not authorized to perform: ec2:CreateVpc',
    'Error: creating EC2 VPC: StatusCode: 403, User: … not authorized to perform: ec2:CreateVpc',
  ],
  ['│   on main.tf line 7, in module "cache":\n│    7:   size = "x"', '  on main.tf line 7 …'],
  ['FAILED tests/test_a.py::test_login[walrus] - assert 1 == 2', 'FAILED tests/test_a.py::test_login …'],
  ['deploy.sh: line 4: yq: command not found', '… command not found'],
  ['##[error]The operation was canceled.', 'The operation was canceled.'],
])('keeps what tells in %j', (line, excerpt) => {
  expect(kept(line)).toBe(excerpt);
  expect(kept(excerpt.replace(/^The/, 'Error: The'))).toContain(excerpt);
});
