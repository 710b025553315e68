// What GitHub's stand-in tells a release while its archive is recorded.
import type { GitHubStandIn } from '../harness/github-stand-in';

/** Made up. Each stands in a failed job's log. */
const SECRETS = ['walrus', 'heron', 'quince', 'fjord', 'tundra', 'marmot', 'gecko', 'plover'].map(
  (word) => `madeup${word}`,
);
export const FORK = { cluster: 'ext-prod-aws-as1', commit: 'f0'.repeat(20) };

const LEAKY_LINES = [
  `+ helm registry login --password ${SECRETS[0]}`,
  `curl -u admin:${SECRETS[1]} https://harbor.example/api`,
  `HARBOR_ADMIN_PW=${SECRETS[2]}`,
  `password: ${SECRETS[3]} # note`,
  `db_password_value = "${SECRETS[4]}"`,
  `authorization: bearer ${SECRETS[5]}`,
  `posting to https://hooks.slack.com/services/T0A/B0A/${SECRETS[6]}`,
  'ERROR: Harbor refused the login',
];
const TOFU_LINES = [
  '│ Error: Invalid value for variable',
  '│   on main.tf line 7, in module "cache":',
  `│    7:   pass = "${SECRETS[7]}"`,
  'Tofu plan failed.',
];
const LOCK_LINES = [
  '│ Error: Error acquiring the state lock',
  '│ Error message: ConditionalCheckFailedException: The conditional request failed',
  '│   ID:        3f1c9a52-7b0e-4d68-a1f4-92c5e8d07b36',
  '│   Who:       dev1@laptop',
];

export function tellCiStory(github: GitHubStandIn): void {
  const hoursAgo = (hours: number) => github.now() - hours * 3600;
  const deploy = (cluster: string, hours: number, commit: string, ending = {}, workflow = undefined) => {
    const run = github.dispatch({ commit: commit.padEnd(40, '0'), workflow, at: hoursAgo(hours) });
    const modules = ['karpenter', 'arc'];
    return { run, job: run.deploy(cluster, hoursAgo(hours), { modules, at: hoursAgo(hours) + 600, ...ending }) };
  };
  const failing = (failAt: string, lines: string[]) => ({ failAt, error: lines.join('\n') });
  const { run, job } = deploy('ext-prod-aws-an1', 30, 'c90f3a6');
  run.check(job, 'Smoke tests', 'failure', hoursAgo(29));
  deploy('ext-prod-aws-an1', 8, 'e17d8b4', failing('base', LOCK_LINES));
  deploy('ext-prod-aws-an1', 7, 'e17d8b4', failing('karpenter', TOFU_LINES));
  deploy('ext-prod-aws-an1', 6, 'e17d8b4', failing('arc', LEAKY_LINES));
  deploy(FORK.cluster, 5, 'e17d8b4', failing('arc', ['Error: UPGRADE FAILED: context deadline exceeded']));

  // A fork's pull request runs its own copy of the workflow, which only prints a deploy's lines.
  const fork = deploy(FORK.cluster, 2, FORK.commit, { caller: 'deploy' }, 'osdc-pre-merge.yml');
  Object.assign(fork.run, { branch: 'patch-1', event: 'pull_request', headRepository: 'stranger/ci-infra' });
}
