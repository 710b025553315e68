// What the scripts share. It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const BUILD_STAMP = join(root, '.next', 'source-hash');
const SOURCES = ['app', 'components', 'lib', 'public', 'scripts/build.mjs', 'scripts/bundle.mjs'];
const SETTINGS = ['package.json', 'package-lock.json', 'next.config.mjs', 'postcss.config.mjs', 'tsconfig.json'];

const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

/** Runs a program in the checkout, and says whether it succeeded. Its output goes to stderr. */
export function run(program, args, env = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1', ...env },
  });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  return status === 0;
}

/** The script behind a program of an installed package. */
export function toolScript(packageName, program = packageName) {
  const { bin } = readJson(`node_modules/${packageName}/package.json`);
  return join(root, 'node_modules', packageName, typeof bin === 'string' ? bin : bin[program]);
}

/** Runs a program of an installed package with this Node. */
export function runTool(packageName, program, args, env) {
  return run(process.execPath, [toolScript(packageName, program), ...args], env);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** npm passes SIGTERM to the shell between it and a script, and some shells then die alone, leaving the script behind. */
export function stopWithParent() {
  const shell = process.ppid;
  setInterval(() => process.ppid === shell || process.kill(process.pid, 'SIGTERM'), 250).unref();
}

/** Every file at or under `path`, relative to the checkout. */
export function filesUnder(path) {
  if (!existsSync(join(root, path))) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`));
}

function isInstalled() {
  return Object.entries(readJson('package-lock.json').packages).every(([path, { version, optional }]) => {
    if (path === '' || optional) return true;
    return existsSync(join(root, path, 'package.json')) && readJson(`${path}/package.json`).version === version;
  });
}

export function ensureInstalled() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 9)) fail(`This is Node ${process.version}. Install Node 20.9 or later.`);
  if (isInstalled()) return;
  console.error('Installing the dependencies…');
  // An outer npm hands its settings down, and NODE_ENV=production would leave the build's tools out.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--global=false'];
  const npm = process.env.npm_execpath;
  const installed = npm?.endsWith('npm-cli.js') ? run(process.execPath, [npm, ...args]) : run('npm', args);
  if (!installed) fail('The dependencies could not be installed; npm says why above.');
}

export function sourceHash() {
  const hash = createHash('sha256');
  for (const file of [...SOURCES, ...SETTINGS].flatMap(filesUnder)) {
    if (!/\.(test|fixture)\.tsx?$/.test(file)) hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

export function recordBuild(hash) {
  writeFileSync(BUILD_STAMP, hash);
}

function isBuilt() {
  if (!existsSync(join(root, 'dist', 'main.js')) || !existsSync(BUILD_STAMP)) return false;
  return readFileSync(BUILD_STAMP, 'utf8') === sourceHash();
}

/** Builds unless the last build was of these very sources, and says whether there is such a build now. */
export function ensureBuilt() {
  if (isBuilt()) return true;
  console.error('Building…');
  return run(process.execPath, [join(root, 'scripts', 'build.mjs')]);
}
