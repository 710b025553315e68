import { spawn, type ChildProcess } from 'node:child_process';
import { MIB } from '@/lib/adapters/files/read-text';

const PROGRAM_TIMEOUT_SECONDS = 20;
const MAX_STARTING = 8;
/** A program that takes longer is waiting for something, and must not hold up other clusters. */
const STARTING_MS = 2000;

export type ProgramResult =
  | { outcome: 'done'; stdout: string }
  | { outcome: 'missing' }
  /** `how` completes "the program …". */
  | { outcome: 'failed'; how: string; stderr: string };

interface ProgramOptions {
  env: NodeJS.ProcessEnv;
  shell?: boolean;
}

const running = new Set<ChildProcess>();
const waiting: (() => void)[] = [];
let starting = 0;

/** Runs a program that prints a credential: with no terminal, a time limit, and not hundreds at once. */
export async function runProgram(command: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  if (starting < MAX_STARTING) starting++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  const result = run(command, args, options).catch((): ProgramResult => ({
    outcome: 'failed',
    how: "can't be started with these arguments",
    stderr: '',
  }));
  await Promise.race([result, new Promise((resolve) => setTimeout(resolve, STARTING_MS).unref())]);
  const next = waiting.shift();
  if (next) next();
  else starting--;
  return result;
}

function run(command: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  return new Promise((resolve) => {
    // In a process group of its own, so that a time-out also ends whatever a wrapper script started.
    const detached = process.platform !== 'win32';
    const child = spawn(command, args, { ...options, detached, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
    let [stdout, stderr] = ['', ''];
    const finish = (result: ProgramResult): void => {
      clearTimeout(timer);
      running.delete(child);
      if (running.size === 0) process.off('exit', killAll);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve(result);
    };
    const stop = (how: string): void => {
      kill(child);
      finish({ outcome: 'failed', how, stderr });
    };
    const ended = (code: number | null): void => {
      const how = code === null ? 'was killed' : `exited with ${code}`;
      finish(code === 0 ? { outcome: 'done', stdout } : { outcome: 'failed', how, stderr });
    };
    const timer = setTimeout(
      () => stop(`gave no answer in ${PROGRAM_TIMEOUT_SECONDS} s`),
      PROGRAM_TIMEOUT_SECONDS * 1000,
    );
    if (running.add(child).size === 1) process.on('exit', killAll);
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      finish(code === 'ENOENT' ? { outcome: 'missing' } : { outcome: 'failed', how: `can't be run (${code})`, stderr }),
    );
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      stdout += text;
      if (stdout.length > MIB) stop('printed more than 1 MiB');
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-8192)));
    child.on('close', ended);
    // An agent that it leaves behind can hold the pipes open for ever.
    child.on('exit', (code) => setTimeout(ended, 2000, code).unref());
  });
}

function killAll(): void {
  running.forEach(kill);
}

function kill(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  } catch {
    child.kill('SIGKILL');
  }
}
