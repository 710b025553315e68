import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { exclusively, installFromConda, onPath, run, unpackFromDebian, updateApt, works } from './installers';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'osdc-deploy-audit', 'tools');

interface Source {
  /** Its folder in the cache. */
  kit: string;
  conda?: string[];
  debian?: string[];
  /** Arguments that only print its version, if not `--version`. */
  version?: string;
  /** The program's name, where we need it in more than one release, and what its version must then match. */
  release?: { of: string; matches: RegExp };
}

const KUBERNETES = { kit: 'kubernetes', conda: ['kubernetes-server', 'kubernetes-client', 'etcd'] };
// conda-forge's prometheus comes without promtool.
const PROMETHEUS = { kit: 'promtool', debian: ['promtool', 'prometheus'] };
const helm = (release: string): Source => ({
  kit: `helm-${parseInt(release)}`,
  conda: [`kubernetes-helm=${release}`],
  version: 'version --short',
  release: { of: 'helm', matches: new RegExp(`^v${release}\\b`) },
});
const TOOLS = {
  'kube-apiserver': KUBERNETES,
  'kube-scheduler': KUBERNETES,
  'kube-controller-manager': KUBERNETES,
  etcd: KUBERNETES,
  kubectl: { ...KUBERNETES, version: 'version --client' },
  // The operators' release, and the newest.
  'helm-3': helm('3.14'),
  'helm-4': helm('4'),
  tofu: { kit: 'opentofu', conda: ['opentofu'] },
  just: { kit: 'just', conda: ['just'] },
  aws: { kit: 'awscli', conda: ['awscli'] },
  openssl: { kit: 'openssl', conda: ['openssl'], version: 'version' },
  nginx: { kit: 'nginx', conda: ['nginx'], version: '-v' },
  prometheus: PROMETHEUS,
  promtool: PROMETHEUS,
} satisfies Record<string, Source>;

export type Tool = keyof typeof TOOLS;

const found = new Map<Tool, string | null>();

/**
 * The program's path: from KUBEBUILDER_ASSETS, PATH or an earlier install, else installed into the user's cache.
 * Null, after a loud note, where it can't be had; with CI set, that is an error.
 */
export function findTool(name: Tool): string | null {
  if (!found.has(name)) found.set(name, locate(name, TOOLS[name]));
  return found.get(name);
}

/** From CHROMIUM_PATH, PATH or Playwright's own download. The headless shell comes first, since it opens pages sooner. */
export function findChromium(): string | null {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  const require = createRequire(join(process.cwd(), 'package.json'));
  const look = () =>
    ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
      .flatMap(onPath)
      .concat(require('@playwright/test').chromium.executablePath())
      .find((path) => works(path));
  const download = [require.resolve('@playwright/test/cli'), 'install', '--no-shell', 'chromium'];
  return (
    look() ||
    (updateApt() && run('apt-get', ['install', '-y', 'chromium-headless-shell']) && look()) ||
    (run(process.execPath, download) && look()) ||
    missing('Chromium', 'Install it with apt-get or `npx playwright install chromium`, or set CHROMIUM_PATH.')
  );
}

/** The long-term release before it doesn't tell Puppeteer of a changed address, and refuses its waits. */
const FIREFOX_153_OR_LATER = / (15[3-9]|1[6-9]\d|[2-9]\d\d)\./;

/** From FIREFOX_PATH or PATH. Playwright can only drive a build of its own, so Puppeteer drives this one. */
export function findFirefox(): string | null {
  if (process.env.FIREFOX_PATH) return process.env.FIREFOX_PATH;
  const look = () =>
    ['firefox', 'firefox-esr'].flatMap(onPath).find((path) => works(path, '--version', FIREFOX_153_OR_LATER));
  return (
    look() ||
    (updateApt() && run('apt-get', ['install', '-y', '--no-install-recommends', 'firefox-esr']) && look()) ||
    missing('Firefox 153 or later', 'Install it, or set FIREFOX_PATH.')
  );
}

function locate(tool: Tool, { kit, conda, debian, version, release }: Source): string | null {
  const name = release?.of ?? tool;
  const prefix = join(CACHE, kit);
  const assets = process.env.KUBEBUILDER_ASSETS ? [join(process.env.KUBEBUILDER_ASSETS, name)] : [];
  const cached = ['bin', 'sbin', 'usr/bin'].map((folder) => join(prefix, folder, name));
  const look = () => [...assets, ...onPath(name), ...cached].find((path) => works(path, version, release?.matches));
  const install = () => (conda ? installFromConda(prefix, conda) : unpackFromDebian(prefix, debian));
  const how = conda ? `install micromamba, which fetches ${conda.join(', ')}` : 'on Debian run `apt-get update`';
  return (
    look() || exclusively(prefix, () => look() || (install() && look())) || missing(tool, `Put it on PATH, or ${how}.`)
  );
}

function missing(name: string, how: string): null {
  if (process.env.CI) throw new Error(`${name} is needed and was not found. ${how}`);
  console.error(`\n*** SKIPPING the tests that need ${name}, which was not found. ${how}\n`);
  return null;
}
