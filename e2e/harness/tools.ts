import { spawnSync } from 'node:child_process';
import { accessSync, constants, mkdirSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'osdc-deploy-audit', 'tools');
const INSTALL_MS = 10 * 60_000;

/** By the folder that each is installed in: its conda-forge packages, and its programs with arguments that only print a version. */
const KITS = {
  kubernetes: {
    packages: ['kubernetes-server', 'kubernetes-client', 'etcd'],
    programs: {
      'kube-apiserver': '--version',
      'kube-scheduler': '--version',
      kubectl: 'version --client',
      etcd: '--version',
    },
  },
  awscli: { packages: ['awscli'], programs: { aws: '--version' } },
  openssl: { packages: ['openssl'], programs: { openssl: 'version' } },
  nginx: { packages: ['nginx'], programs: { nginx: '-v' } },
  prometheus: { packages: ['prometheus'], programs: { prometheus: '--version', promtool: '--version' } },
};

export type Tool = { [Kit in keyof typeof KITS]: keyof (typeof KITS)[Kit]['programs'] }[keyof typeof KITS];

const found = new Map<Tool, string | null>();

/**
 * The program's path: from KUBEBUILDER_ASSETS, PATH or an earlier install, else installed from conda-forge.
 * Null, after a loud note, where it can't be had; with CI set, that is an error.
 */
export function findTool(name: Tool): string | null {
  if (!found.has(name)) found.set(name, locate(name));
  return found.get(name);
}

/** From CHROMIUM_PATH, PATH or Playwright's own download, which is tried if need be. */
export function findChromium(): string | null {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  const require = createRequire(join(process.cwd(), 'package.json'));
  const look = () =>
    ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
      .flatMap(onPath)
      .concat(require('@playwright/test').chromium.executablePath())
      .find((path) => works(path, '--version'));
  const byPlaywright = () =>
    run(process.execPath, [require.resolve('@playwright/test/cli'), 'install', '--no-shell', 'chromium']);
  // Only on a CI machine are system packages ours to install.
  const byApt = () =>
    process.env.CI &&
    process.getuid?.() === 0 &&
    run('apt-get', ['update']) &&
    run('apt-get', ['install', '-y', 'chromium']);
  return (
    look() ||
    (byApt() && look()) ||
    (byPlaywright() && look()) ||
    missing(
      'Chromium',
      'Install it (`apt-get install chromium`, `npx playwright install chromium`), or set CHROMIUM_PATH.',
    )
  );
}

function locate(name: Tool): string | null {
  const [kit, { packages, programs }] = Object.entries(KITS).find(([, { programs }]) => name in programs);
  const prefix = join(CACHE, kit);
  const assets = process.env.KUBEBUILDER_ASSETS ? [join(process.env.KUBEBUILDER_ASSETS, name)] : [];
  const places = [...assets, ...onPath(name), join(prefix, 'bin', name), join(prefix, 'sbin', name)];
  const look = () => places.find((path) => works(path, programs[name]));
  return (
    look() ??
    exclusively(prefix, () => look() ?? (install(prefix, packages) ? look() : undefined)) ??
    missing(name, `Put it on PATH, or install micromamba, which fetches ${packages.join(', ')} from conda-forge.`)
  );
}

function install(prefix: string, packages: string[]): boolean {
  const [installer] = ['micromamba', 'mamba', 'conda'].flatMap(onPath).filter((path) => works(path, '--version'));
  if (!installer) return false;
  console.error(`Installing ${packages.join(', ')} into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  return run(installer, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...packages,
  ]);
}

/** Test files run in parallel, and must not install into one folder at once. */
function exclusively<T>(prefix: string, work: () => T): T {
  const lock = `${prefix}.lock`;
  mkdirSync(CACHE, { recursive: true });
  for (;;) {
    try {
      mkdirSync(lock);
      break;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
      const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - since > INSTALL_MS) rmSync(lock, { recursive: true, force: true });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    }
  }
  try {
    return work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

function onPath(name: string): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, name));
}

/** A version manager's shim can be there with nothing behind it. */
function works(path: string, versionArguments: string): boolean {
  try {
    accessSync(path, constants.X_OK);
  } catch {
    return false;
  }
  return spawnSync(path, versionArguments.split(' '), { stdio: 'ignore', timeout: 120_000 }).status === 0;
}

function run(command: string, args: string[]): boolean {
  return spawnSync(command, args, { stdio: ['ignore', 2, 2], timeout: INSTALL_MS }).status === 0;
}

function missing(name: string, how: string): null {
  if (process.env.CI) throw new Error(`${name} is needed and was not found. ${how}`);
  console.error(`\n*** SKIPPING the tests that need ${name}, which was not found. ${how}\n`);
  return null;
}
