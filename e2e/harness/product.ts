import './isolate';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

export const FROZEN_DEMO = ['--demo', '--now', '2026-08-21T23:00:00Z'];

type Env = Record<string, string | undefined>;

export interface LaunchOptions {
  /** Default: an empty temporary folder, which is also the home directory. */
  cwd?: string;
  /** What stands for `deploy-audit`. Default: this checkout's build, on this Node. */
  command?: string[];
}

export interface Product {
  /** `http://127.0.0.1:PORT` */
  url: string;
  pid: number;
  /** Everything printed so far, on stdout and stderr. */
  output(): string;
  /** Sends SIGTERM, and gives the exit code. */
  stop(): Promise<number | null>;
  /** Sends SIGKILL, as a crash would. */
  kill(): Promise<void>;
}

function launch(args: string[], env: Env, options: LaunchOptions) {
  const home = mkdtempSync(join(tmpdir(), 'deploy-audit-home-'));
  const [program, ...first] = options.command ?? [process.execPath, join(projectRoot, 'bin/deploy-audit.mjs')];
  const child = spawn(program, [...first, ...args], {
    cwd: options.cwd ?? home,
    // The default data folder is under the home directory, so each run has its own.
    env: {
      ...process.env,
      HOME: home,
      XDG_DATA_HOME: undefined,
      XDG_STATE_HOME: undefined,
      FORCE_COLOR: undefined,
      // The machine's own authorities sign nothing on loopback, and loading them slows every start.
      NODE_EXTRA_CA_CERTS: undefined,
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const printed = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (printed.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (printed.stderr += text));
  const removeHome = () => rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  const killOnExit = () => (child.kill('SIGKILL'), removeHome());
  process.setMaxListeners(0).once('exit', killOnExit);
  const exited = once(child, 'close').then(([code]) => {
    process.off('exit', killOnExit);
    removeHome();
    return code as number | null;
  });
  return { child, printed, exited };
}

/** Runs `deploy-audit ARGS` to its end. */
export async function runCli(args: string[], env: Env = {}, options: LaunchOptions = {}) {
  const { printed, exited } = launch(args, env, options);
  const code = await exited;
  return { code, ...printed };
}

/**
 * Runs `deploy-audit serve ARGS` on a free port, unless ARGS has `--port`.
 * It waits until every cluster has been tried, or with `ready: false` only until the server answers.
 */
export async function startProduct(
  args: string[],
  env: Env = {},
  { ready = true, ...options }: LaunchOptions & { ready?: boolean } = {},
): Promise<Product> {
  const { child, printed, exited } = launch(['serve', '--port', '0', ...args], env, options);
  const output = () => printed.stdout + printed.stderr;
  const signal = (name: NodeJS.Signals) => (child.kill(name), exited);
  const deadline = Date.now() + 120_000;
  while (child.exitCode === null && child.signalCode === null && Date.now() < deadline) {
    const url = /"url":"([^"]+)".*"msg":"Serving /.exec(printed.stderr)?.[1];
    const answer = url && (await fetch(`${url}/${ready ? 'readyz' : 'healthz'}`).catch(() => null));
    if (answer && answer.ok) {
      return {
        url,
        pid: child.pid!,
        output,
        stop: () => signal('SIGTERM'),
        kill: async () => void (await signal('SIGKILL')),
      };
    }
    await sleep(50);
  }
  await signal('SIGKILL');
  throw new Error(`deploy-audit serve did not start:\n${output()}`);
}

const shared = new Map<string, Promise<Product>>();

/**
 * One server for all of a worker's tests that ask for these ARGS. They must only read; it ends with the worker.
 * Give it `--now`, or the demo's story moves on between two tests.
 */
export function sharedProduct(args: string[]): Promise<Product> {
  const key = JSON.stringify(args);
  if (!shared.has(key)) shared.set(key, startProduct(args));
  return shared.get(key);
}
