import { Command, InvalidArgumentError, Option } from 'commander';
import { serverAt } from '@/lib/adapters/dashboard/ask-server';
import type { Ask, CommandDescription, Parameter, Question } from '@/lib/core/document/command';
import { UsageError } from '@/lib/core/errors/errors';
import { REPOSITORY_NAME } from '@/lib/core/git/forge';
import { parseDuration, parseTime, type Seconds } from '@/lib/core/time/time';
import type { RetractFlags } from '@/lib/features/retraction/cli';
import type { SourceFlags } from '@/lib/server/flags';
import { parsePublicUrl, PUBLIC_URL_FORM } from '@/lib/server/gate/addresses';
import { description, version } from '@/package.json';
import { keepAsking, print } from './print';
import type { ServeFlags } from './serve';
import { applyVariables, repeatable, switchValue } from './variables';

type AskFlags = SourceFlags & { server?: string; json?: boolean; all?: boolean; timeout?: Seconds };

const SOURCES = 'What to read:';
const USUAL_HELP: Record<string, string> = {
  cluster: 'Only this cluster.',
  environment: 'Only this environment.',
  module: 'Only this module.',
};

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

function duration(text: string): Seconds {
  const parsed = text === '0' ? 0 : parseDuration(text);
  if (parsed === null) throw new InvalidArgumentError('Write it like 90s, 30m or 1h.');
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
    .optionsGroup(SOURCES)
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

function addAskingFlags(command: Command): void {
  command.option('--server <url>', 'Ask a running dashboard and nothing else, with the token in DEPLOY_AUDIT_TOKEN.');
  addSourceFlags(command);
  command.option('--helm', "in a diagnosis, also read Helm's release records, which are Secrets");
}

/** A server, or the sources themselves. As ever, what was typed overrides a variable. */
async function askerOf(command: Command): Promise<Ask> {
  const flags = command.opts<AskFlags>();
  const isTyped = (name: string): boolean => command.getOptionValueSource(name) === 'cli';
  const source = command.options.find((one) => one.helpGroupHeading === SOURCES && isTyped(one.attributeName()));
  if (source && isTyped('server'))
    throw new UsageError(`--server asks a dashboard and nothing else, so it can't go with ${source.long}.`);
  if (flags.server === undefined || source) return (await import('./read-once')).sourcesOf(flags);
  return serverAt(flags.server, process.env.DEPLOY_AUDIT_TOKEN);
}

function optionOf({ name, about, isSwitch, choices }: Parameter): Option {
  const help = [about ?? USUAL_HELP[name], choices && `One of ${choices.join(', ')}.`].filter(Boolean).join(' ');
  const option = new Option(isSwitch ? `--${name}` : `--${name} <value>`, help);
  // The last alone would answer another question than the one that was asked.
  return name === 'cluster'
    ? option.argParser((text, earlier?: string) => (earlier ? `${earlier},${text}` : text))
    : option;
}

function addPageCommand(program: Command, page: CommandDescription, done: (exitCode: number) => void): void {
  const { name, summary, route, parameters } = page;
  const command = program.command(name).description(summary);
  const byPosition = parameters.filter(({ position }) => position);
  for (const { name, about, position } of byPosition)
    command.argument(position === 'required' ? `<${name}>` : `[${name}]`, about ?? undefined);
  for (const one of parameters) if (one.position !== 'required') command.addOption(optionOf(one));
  command.option('--json', route ? `Print the body of ${route}.` : 'Print JSON.').option('--all', 'Cut no list short.');
  if (name === 'wait') command.option('--timeout <time>', 'When to give up, and exit with 1. Default: 1h.', duration);
  addAskingFlags(command);

  command.action(async () => {
    const { json, all, timeout = 3600 } = command.opts<AskFlags>();
    const given = parameters.flatMap((one) => {
      const value =
        command.args[byPosition.indexOf(one)] ?? (command.getOptionValue(optionOf(one).attributeName()) as unknown);
      return typeof value === 'string' || value === true ? [[one.name, value === true ? '1' : value] as const] : [];
    });
    const question: Question = {
      command: name,
      given: Object.fromEntries(given),
      form: json ? 'json' : all ? 'whole' : 'short',
      width: process.stdout.columns || undefined,
    };
    const ask = await askerOf(command);
    done(await print(await (name === 'wait' ? keepAsking(ask, question, timeout) : ask(question))));
  });
}

/** Whatever reads the sources is loaded only when it runs, so that `--server` is quick. `done` gets the exit code. */
export function createProgram(pages: CommandDescription[], done: (exitCode: number) => void): Command {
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
    .command('doctor')
    .description('check the access to each cluster, and say how to fix it')
    .action(async (flags: SourceFlags) =>
      done(await (await import('./read-once')).readOnce(flags, ({ doctor }) => doctor.examine())),
    );

  program
    .command('backup')
    .description('write a consistent copy of the archive, also while serving')
    .argument('<file>')
    .action(async (file: string, flags: SourceFlags) => done((await import('./archive-commands')).backup(file, flags)));

  program.commands.forEach(addSourceFlags);

  for (const page of pages) addPageCommand(program, page, done);

  const mcp = program
    .command('mcp')
    .description('offer the same answers to a coding agent, as read-only tools of the Model Context Protocol on stdio')
    .action(async () => done(await (await import('./mcp')).serveTools(pages, await askerOf(mcp))));
  addAskingFlags(mcp);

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
      done((await import('./archive-commands')).retract(cluster, flags)),
    );

  program
    .command('restore')
    .description('bring retracted records back')
    .argument('<cluster>')
    .argument('<retraction>', 'its number, as retract lists it', wholeNumber(1, 1_000_000))
    .option(...data)
    .action(async (cluster: string, retraction: number, flags: SourceFlags) =>
      done((await import('./archive-commands')).restore(cluster, retraction, flags)),
    );

  return program;
}
