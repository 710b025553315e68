import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const IDENTITY = { NAME: 'dev-a', EMAIL: 'dev-a@example.com' };
const START = Date.parse('2026-08-01T00:00:00Z') / 1000;

/** A real git repository in a temporary folder. Each commit is an hour after the one before. */
export class TestRepository {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'deploy-audit-git-')));
  readonly path = join(this.home, 'work');
  clock = START;

  constructor(readonly folder = 'osdc') {
    this.gitIn(this.home, ['init', '-q', '-b', 'main', this.path]);
  }

  get clustersFile() {
    return join(this.path, this.folder, 'clusters.yaml');
  }

  /** A copy outside the repository, for a dashboard that has none. */
  untrackedClustersFile() {
    const path = join(this.home, 'clusters.yaml');
    copyFileSync(this.clustersFile, path);
    return path;
  }

  git(...args: string[]) {
    return this.gitIn(this.path, args);
  }

  gitIn(cwd: string, args: string[], input?: string) {
    const identity = Object.entries({ ...IDENTITY, DATE: `${this.clock} +0000` }).flatMap(([name, value]) => [
      [`GIT_AUTHOR_${name}`, value],
      [`GIT_COMMITTER_${name}`, value],
    ]);
    const env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1', ...Object.fromEntries(identity) };
    return execFileSync('git', args, { cwd, env, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e8 }).trim();
  }

  /** Paths are relative to the OSDC folder, and null deletes one. Returns the short hash, as a deploy records it. */
  commit(subject: string, files: Record<string, string | null> = {}) {
    for (const [name, text] of Object.entries(files)) {
      const path = join(this.path, this.folder, name);
      mkdirSync(dirname(path), { recursive: true });
      if (text === null) rmSync(path);
      else writeFileSync(path, text);
    }
    this.clock += 3600;
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', subject);
    return this.head();
  }

  skip(seconds: number) {
    this.clock += seconds;
  }

  /** Makes or re-points a symbolic link, for the next commit. */
  link(name: string, target: string) {
    const path = join(this.path, this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    rmSync(path, { force: true });
    symlinkSync(target, path);
  }

  head() {
    return this.git('rev-parse', '--short=8', 'HEAD');
  }

  clone(...flags: string[]) {
    const path = mkdtempSync(join(this.home, 'clone-'));
    this.gitIn(this.home, ['clone', '-q', ...flags, `file://${this.path}`, path]);
    return path;
  }

  /** Adds many commits to main at once. `fileOf` names the file that each one changes. */
  addMany(count: number, fileOf: (index: number) => string) {
    const commits = Array.from({ length: count }, (_, index) => {
      const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
      return (
        `commit refs/heads/main\ncommitter dev-b <dev-b@example.com> ${++this.clock} +0000\n${data(`Change ${index}`)}` +
        `${index === 0 ? 'from refs/heads/main^0\n' : ''}M 644 inline ${join(this.folder, fileOf(index))}\n${data(String(index))}`
      );
    });
    this.gitIn(this.path, ['fast-import', '--quiet'], commits.join(''));
    this.git('reset', '-q', '--hard');
    return this.head();
  }

  remove() {
    rmSync(this.home, { recursive: true, force: true });
  }
}

/** A clusters file with one staging and two prod clusters. */
export function clustersYaml({ chart = '0.14.0', stagingLog = 'debug', prodLog = 'info', defaultLog = 'warn' } = {}) {
  const modules = '[arc, arc-runners, arc-runners-h100, keda, buildkit]';
  return `defaults:
  arc: { chart_version: "${chart}", log_level: ${defaultLog} }
clusters:
  staging:
    cluster_name: eks-staging
    arc: { log_level: ${stagingLog} }
    modules: ${modules}
  prod-a:
    cluster_name: eks-prod-a
    arc: { log_level: ${prodLog} }
    modules: ${modules}
  prod-b:
    modules: ${modules}
`;
}
