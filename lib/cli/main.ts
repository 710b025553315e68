import { readFileSync } from 'node:fs';
import { CommanderError } from 'commander';
import { BAD_USAGE, type CommandDescription } from '@/lib/core/document/command';
import { isUsageError } from '@/lib/core/errors/errors';
import { createProgram } from './program';

/** Not 1, which tells a script that `--check` found a problem in the fleet. */
const INTERNAL_ERROR = 70;

/** The build wrote the list. A development build only serves, and has none. */
function builtCommands(): CommandDescription[] {
  if (process.env.IS_DEV_BUILD) return [];
  return JSON.parse(readFileSync(new URL('commands.json', import.meta.url), 'utf8')) as CommandDescription[];
}

async function run(): Promise<number> {
  let exitCode = 0;
  try {
    await createProgram(builtCommands(), (code) => (exitCode = code)).parseAsync();
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
    const text = isUsageError(error) ? error.message : error instanceof Error ? error.stack : String(error);
    process.stderr.write(`error: ${text}\n`);
    return isUsageError(error) ? BAD_USAGE : INTERNAL_ERROR;
  }
}

const outputs = [process.stdout, process.stderr];
for (const output of outputs) {
  output.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has had enough, such as `head`, is no failure. A full disk is.
    if (error.code === 'EPIPE') return;
    if (output === process.stdout) process.stderr.write(`error: could not write the output: ${error.message}\n`);
    process.exit(INTERNAL_ERROR);
  });
}

const exitCode = await run();
// A hung credential plugin must not keep the process alive, but exiting at once would cut a pipe short.
await Promise.all(outputs.map((output) => new Promise((flushed) => output.write('', () => setImmediate(flushed)))));
process.exit(exitCode);
