import { spawn } from 'node:child_process';

const TIMEOUT_MS = 120_000;

export class GitError extends Error {
  override name = 'GitError';

  constructor(
    message: string,
    /** Null when git didn't run, or didn't end by itself. */
    readonly exitCode: number | null,
  ) {
    super(message);
  }
}

export interface GitCall {
  /** Lines for its standard input. */
  input?: readonly string[];
  signal: AbortSignal;
}

function environment(): NodeJS.ProcessEnv {
  const env = { ...process.env };
  // GIT_DIR and its kin would lead to another repository; GIT_CONFIG_* may hold the user's `safe.directory`.
  for (const name of Object.keys(env)) {
    if (/^GIT_(?!CONFIG_|EXEC_PATH$|CEILING_DIRECTORIES$)/.test(name)) delete env[name];
  }
  return {
    ...env,
    LC_ALL: 'C',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_TERMINAL_PROMPT: '0',
    // A partial clone fetches what it lacks by itself. Older gits know only the second of these.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
  };
}

/** Runs git in `directory`, with no shell and no way to the network, and returns what it printed. */
export function runGit(directory: string, args: readonly string[], { input = [], signal }: GitCall): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn('git', ['-C', directory, '-c', 'core.fsmonitor=false', ...args], {
      env: environment(),
      windowsHide: true,
    });
    const stop = (): void => void child.kill();
    const timer = setTimeout(stop, TIMEOUT_MS);
    signal.addEventListener('abort', stop);
    const output: Buffer[] = [];
    let complaint = '';
    child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-4096)));
    // When git stops reading early, its exit code says why.
    child.stdin.on('error', () => undefined);
    child.on('error', (error: NodeJS.ErrnoException) => {
      const missing = 'the program git is not on the PATH. Install it';
      reject(new GitError(error.code === 'ENOENT' ? missing : `git could not start (${error.message})`, null));
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      if (code === 0) resolve(Buffer.concat(output));
      else reject(new GitError(code === null ? 'git gave no answer in two minutes' : causeIn(complaint, code), code));
    });
    child.stdin.end(input.map((line) => `${line}\n`).join(''));
  });
}

function causeIn(complaint: string, code: number): string {
  const line = /^fatal: (.*)$/m.exec(complaint)?.[1] ?? complaint.trim().split('\n')[0];
  return line ? line.replace(/\/\/[^/@\s]*@/g, '//').replace(/\.$/, '') : `git ended with code ${code}`;
}

export function linesOf(output: Buffer): string[] {
  return output.toString().split('\n').filter(Boolean);
}

/** For the commands whose exit code 1 means "nothing found". */
export function orNothing(error: unknown): Buffer {
  if (error instanceof GitError && error.exitCode === 1) return Buffer.alloc(0);
  throw error;
}
