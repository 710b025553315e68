import { Command, InvalidArgumentError, Option } from 'commander';
import { REPOSITORY_NAME } from '@/lib/core/git/forge';
import { parseTime, type Seconds } from '@/lib/core/time/time';
import type { RetractFlags } from '@/lib/features/retraction/cli';
import type { Features } from '@/lib/server/features';
import type { SourceFlags } from '@/lib/server/flags';
import { parsePublicUrl, PUBLIC_URL_FORM } from '@/lib/server/gate/addresses';
import { description, version } from '@/package.json';
import type { ServeFlags } from './serve';
import { applyVariables, repeatable, switchValue } from './variables';

type PrintFlags = SourceFlags & { json?: boolean };

const EPILOGUE = `
Each flag has a variable: --all-contexts is DEPLOY_AUDIT_ALL_CONTEXTS=1.
Exit codes: 0 done, 1 a check found a problem, 2 bad usage or configuration, 70 our own fault.`;

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Use a number from ${least} to ${most}.`);
  };
}

/** An empty host would mean every interface. */
function parseHost(text: string): string {
  const host = text.trim().replace(/^\[(.*)\]$/, '$1');
  if (!host) throw new InvalidArgumentError('Use an address, such as 127.0.0.1.');
  return host;
}

function time(text: string): Seconds {
  const parsed = parseTime(text);
  if (parsed === null) throw new InvalidArgumentError('Write it like 2026-08-21T23:00:00Z.');
  return parsed;
}

function publicUrl(text: string): string {
  const url = parsePublicUrl(text);
  if (!url) throw new InvalidArgumentError(PUBLIC_URL_FORM);
  return url;
}

/** The variable has no other way to stand alone than `1`. */
function githubRepository(text: string): string | boolean {
  const name = text.trim().replace(/^https:\/\/github\.com\/|(\.git)?\/?$/g, '');
  const value = REPOSITORY_NAME.test(name) ? name : switchValue(text);
  if (value === undefined) throw new InvalidArgumentError('Write it as OWNER/NAME, such as pytorch/ci-infra.');
  return value;
}

function addSourceFlags(command: Command): void {
  command
    .optionsGroup('What to read:')
    .option(
      '--clusters <file>',
      'clusters file; repeat to merge later ones over it (default: ./clusters.yaml)',
      repeatable,
    )
    .option('--kubeconfig <file>', 'kubeconfig (default: KUBECONFIG, then ~/.kube/config)')
    .option('--all-contexts', 'with no clusters file, one cluster per kubeconfig context')
    .option('--dumps <dir>', 'read a cluster from <dir>/<cluster>.json or .yaml, saved from kubectl')
    .option('--demo', 'the built-in simulated fleet')
    .option('--demo-size <clusters>', 'how many clusters the demo has', wholeNumber(1, 2000))
    .option('--data <dir>', 'where the archive lives (serve has a per-user default)')
    .option('--repo <dir>', 'a git clone of the deployed repository (default: the one that tracks the clusters file)')
    .option(
      '--github [owner/name]',
      "read GitHub Actions too (default: dashboard.github, then the clone's remote)",
      githubRepository,
    )
    .option('--now <time>', 'freeze the clock at an ISO 8601 time, for replaying dumps');
}

/** Each command is loaded only when it runs, so that `--help` is quick. `done` gets its exit code. */
export function createProgram(done: (exitCode: number) => void): Command {
  const once = async (flags: SourceFlags, command: (features: Features) => Promise<number>): Promise<void> =>
    done(await (await import('./read-once')).readOnce(flags, command));
  const onceWithWorkloads: typeof once = (flags, command) =>
    once(flags, (features) => features.liveState.readOnce().then(() => command(features)));
  const program = new Command('deploy-audit')
    .description(description)
    .version(version)
    .addHelpText('afterAll', EPILOGUE)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride()
    .hook('preAction', (_, command) => applyVariables(command, process.env));

  program
    .command('serve')
    .description('serve the dashboard')
    .option('--port <number>', 'port; 0 takes a free one', wholeNumber(0, 65_535), 3000)
    .option(
      '--host <address>',
      'address, or :: for all; any but loopback needs a choice of --auth',
      parseHost,
      '127.0.0.1',
    )
    .addOption(
      new Option('--auth <mode>', 'who gets in (default: dashboard.auth.mode)').choices(['oidc', 'proxy', 'none']),
    )
    .option('--public-url <url>', 'where people reach it, behind a proxy (default: dashboard.publicUrl)', publicUrl)
    .addOption(
      new Option('--log-level <level>', 'least level to log')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    )
    .action(async (flags: ServeFlags) => done(await (await import('./serve')).serve(flags)));

  program
    .command('status')
    .description('read once, and print the matrix with what needs attention')
    .option('--json', 'print the body of /api/v1/fleet')
    .option('--check', 'exit with 1 on any problem above the matrix, or an unreadable source')
    .option('--strict', 'with --check, also on a degraded cell')
    .option('--baseline <cluster>', 'the cluster that the others are compared with')
    .action((flags: PrintFlags & { check?: boolean; strict?: boolean; baseline?: string }) =>
      onceWithWorkloads(flags, ({ matrix }) => matrix.status(flags)),
    );

  program
    .command('versions')
    .description("read once, and print each component's version on each cluster")
    .option('--json', 'print the body of /api/v1/versions')
    .action((flags: PrintFlags) => onceWithWorkloads(flags, ({ versions }) => versions.print(flags)));

  program
    .command('doctor')
    .description('check the access to each cluster, and say how to fix it')
    .action((flags: SourceFlags) => once(flags, ({ doctor }) => doctor.examine()));

  program
    .command('compare')
    .description('list what <to> has that <from> lacks; each is a cluster, main, a hash or a pull request')
    .arguments('<from> <to>')
    .option('--json', 'print the body of /api/v1/compare')
    .action((from: string, to: string, flags: PrintFlags) =>
      once(flags, ({ compare }) => compare.print(from, to, flags)),
    );

  program
    .command('promotion')
    .description('list what a deploy of main to prod would ship, and what stands in its way')
    .argument('[cluster]', 'for a deploy to this cluster alone')
    .option('--json', 'print the body of /api/v1/promotion')
    .action((cluster: string | undefined, flags: PrintFlags) =>
      onceWithWorkloads(flags, ({ promotion }) => promotion.print(cluster, flags)),
    );

  program
    .command('diagnose')
    .description('look in the cluster for why a module is failing')
    .arguments('<cluster> <module>')
    .option('--json', 'print the body of /api/v1/diagnosis')
    .option('--helm', "also read Helm's release records, which are Secrets")
    .action((cluster: string, module: string, flags: PrintFlags & { helm?: boolean }) =>
      once(flags, ({ diagnosis }) => diagnosis.print(cluster, module, flags)),
    );

  program
    .command('backup')
    .description('write a consistent copy of the archive, also while serving')
    .argument('<file>')
    .action(async (file: string, flags: SourceFlags) => done((await import('./backup')).backup(file, flags)));

  program.commands.forEach(addSourceFlags);

  const data = ['--data <dir>', 'where the archive lives (default: as for serve)'] as const;
  program
    .command('retract')
    .description("take a cluster's records back, also while serving; with no choice, list their sources")
    .argument('<cluster>')
    .option('--run <id>', "one run's records")
    .option('--source <source>', 'those from one context, file or import, as listed')
    .option('--read-from <time>', 'those first read at this ISO 8601 time or later', time)
    .option('--read-to <time>', 'those first read at this time or earlier', time)
    .option('--apply', 'retract them; without it, only show what would change')
    .option(...data)
    .action(async (cluster: string, flags: SourceFlags & RetractFlags) =>
      done((await import('./retract')).retract(cluster, flags)),
    );

  program
    .command('restore')
    .description('bring retracted records back')
    .argument('<cluster>')
    .argument('<retraction>', 'its number, as retract lists it', wholeNumber(1, 1_000_000))
    .option(...data)
    .action(async (cluster: string, retraction: number, flags: SourceFlags) =>
      done((await import('./retract')).restore(cluster, retraction, flags)),
    );

  return program;
}
