import { environmentFromName } from '@/lib/core/catalogue/cluster';
import type { CommitNote } from '@/lib/core/git/git-source';
import { WORKFLOWS } from '@/lib/core/plan/workflows';
import { DAY, HOUR, type Seconds } from '@/lib/core/time/time';
import { AWAITING_PROMOTION, type Change, DEFINITIONS, HARMLESS, LIVE, ROUTINE, setting, UNSTAGED } from './changes';
import { hashOf, type Random, randomFor } from './random';

/** A clusters.yaml, as data. */
export interface DemoDocument {
  defaults: Record<string, Record<string, unknown> | string>;
  clusters: Record<string, Record<string, unknown>>;
}

export interface DemoCommit {
  sha: string;
  parents: string[];
  time: Seconds;
  /** On main it ends in the pull request: `(#1234)`. */
  subject: string;
  author: string;
  risk: string | null;
  notes?: CommitNote[];
  /** Changed since the parent, relative to the OSDC folder. Empty for a commit elsewhere in the repository. */
  files: string[];
  /** The text of every file that something reads, at this commit. */
  texts: Record<string, string>;
  /** clusters.yaml at this commit: the parent's very object, unless `files` names it. */
  document: DemoDocument;
}

/** It grows in place while the demo runs. */
export interface DemoRepository {
  /** Of all branches, parents before children. Only ever appended to. */
  commits: DemoCommit[];
  /** The sha of main's tip. */
  main: string;
  /** The tips of the branches that main doesn't reach. */
  branches: Map<string, string>;
}

export const FIX_BRANCH = 'fix/buildkit-gc';
export const TRIAL_BRANCH = 'try/runner-limits';
/** How long before the demo's start its newest release was cut, and how far apart releases are. */
export const RELEASE_AGE = 7 * HOUR;
export const RELEASE_INTERVAL = 3 * DAY;

const AUTHORS = ['dev-a', 'dev-b', 'dev-c', 'dev-d'] as const;
const FIRST_PULL_REQUEST = 1200;

/** No simulated commit changes these. */
export const PINNED_VERSIONS = {
  eks: '1.35',
  alloy: '1.6.2',
  keda: '2.16.1',
  karpenter: '1.12.0',
  prometheus: '82.10.3',
};

const DEFAULTS: DemoDocument['defaults'] = {
  eks_version: PINNED_VERSIONS.eks,
  base_node_ami_version: 'v20260318',
  alloy_chart_version: PINNED_VERSIONS.alloy,
  arc: { chart_version: '0.14.0', replica_count: 4 },
  karpenter: { replicas: 4 },
  keda: { chart_version: PINNED_VERSIONS.keda },
  buildkit: { replicas_per_arch: 12 },
};

/** As much of the deploy scripts as pins a version. */
const SCRIPTS = {
  justfile:
    '_deploy-harbor cluster:\n    helm upgrade --install harbor harbor/harbor --version 1.18.2\nremove-module cluster module:\n',
  'modules/arc/kubernetes/hooks-warmer.yaml': `kind: DaemonSet\nscript: |\n  HOOKS_VERSION="0.8.18"\n`,
  'modules/karpenter/deploy.sh': `KARPENTER_VERSION="${PINNED_VERSIONS.karpenter}"\n`,
  'modules/monitoring/deploy.sh': `helm upgrade --install monitoring prometheus-community/kube-prometheus-stack --version ${PINNED_VERSIONS.prometheus}\n`,
};

/** As much of the workflows as a plan reads: their inputs. */
function workflowsFor(ids: string[]): Record<string, string> {
  const file = ({ file: name }: { file: string }, inputs: object): [string, string] => [
    `../.github/workflows/${name}`,
    JSON.stringify({ on: { workflow_dispatch: { inputs } } }),
  ];
  const prod = ids.filter((id) => environmentFromName(id) === 'prod');
  return Object.fromEntries([
    file(WORKFLOWS.deploy, { target: { options: ['all', ...prod] }, restart_listeners: {} }),
    file(WORKFLOWS.drain, { cluster: { options: ids } }),
    file(WORKFLOWS.undrain, { cluster: { options: ids } }),
  ]);
}

function documentAfter(document: DemoDocument, { sets }: Change): DemoDocument {
  if (!sets) return document;
  const [section, key, value] = sets;
  const before = document.defaults[section];
  return {
    ...document,
    defaults: { ...document.defaults, [section]: { ...(typeof before === 'object' && before), [key]: value } },
  };
}

function textsAfter(texts: DemoCommit['texts'], { files, moves }: Change): DemoCommit['texts'] {
  if (!moves) return texts;
  const [key, by] = moves;
  const moved = (text = ''): string =>
    text.replace(new RegExp(`(?<= ${key}: )\\d+`), (was) => String(Number(was) + by));
  return { ...texts, ...Object.fromEntries(files.map((path) => [path, moved(texts[path])])) };
}

function addCommit(repository: DemoRepository, parent: DemoCommit, change: Change, time: Seconds): string {
  const sha = hashOf(parent.sha, change.subject);
  repository.commits.push({
    sha,
    parents: [parent.sha],
    time,
    subject: change.subject,
    author: randomFor(sha).pick(AUTHORS),
    risk: change.risk ?? null,
    notes: change.notes,
    files: change.files,
    texts: textsAfter(parent.texts, change),
    document: documentAfter(parent.document, change),
  });
  return sha;
}

function merge(repository: DemoRepository, change: Change, time: Seconds): void {
  const subject = `${change.subject} (#${FIRST_PULL_REQUEST + repository.commits.length})`;
  repository.main = addCommit(repository, mainAt(repository, Infinity), { ...change, subject }, time);
}

export function commitNamed({ commits }: DemoRepository, hash: string): DemoCommit | undefined {
  return commits.findLast(({ sha }) => sha.startsWith(hash));
}

/** Main's tip as it was at `time`; before the first commit, that one. */
export function mainAt({ commits, main }: DemoRepository, time: Seconds): DemoCommit {
  let wanted: string | undefined = main;
  const found = commits.findLast((commit) => {
    if (commit.sha !== wanted) return false;
    wanted = commit.parents[0];
    return commit.time <= time || wanted === undefined;
  });
  if (!found) throw new Error('The demo repository has no main branch.');
  return found;
}

function pastChange(random: Random, count: number): Change {
  if (count % 29 === 0)
    return setting(`Bump the ARC chart to 0.14.${count / 29}`, 'arc', 'chart_version', `0.14.${count / 29}`);
  return random.pick(random.chance(0.35) ? ROUTINE : HARMLESS);
}

export interface RepositoryOptions {
  seed: number;
  /** When the demo starts. */
  origin: Seconds;
  days: number;
  clusters: DemoDocument['clusters'];
}

export function createDemoRepository({ seed, origin, days, clusters }: RepositoryOptions): DemoRepository {
  const random = randomFor(seed, 'repository');
  const texts = { ...SCRIPTS, ...DEFINITIONS, ...workflowsFor(Object.keys(clusters)) };
  const root: DemoCommit = {
    sha: hashOf(seed, 'root'),
    parents: [],
    time: origin - (days + 4) * DAY,
    subject: `Describe the fleet in clusters.yaml (#${FIRST_PULL_REQUEST})`,
    author: AUTHORS[0],
    risk: null,
    files: ['clusters.yaml', ...Object.keys(texts)],
    texts,
    document: { defaults: DEFAULTS, clusters },
  };
  const repository: DemoRepository = { commits: [root], main: root.sha, branches: new Map() };
  const release = origin - RELEASE_AGE;
  const releaseBefore = release - RELEASE_INTERVAL;

  for (let time = root.time + HOUR; time < releaseBefore; time += random.between(3 * HOUR, 12 * HOUR)) {
    merge(repository, pastChange(random, repository.commits.length), time);
  }
  AWAITING_PROMOTION.forEach((change, index) =>
    merge(repository, change, releaseBefore + (index + 1) * 7 * HOUR + random.between(0, HOUR)),
  );

  const branch = (name: string, time: Seconds, subject: string, file: string): void => {
    repository.branches.set(name, addCommit(repository, mainAt(repository, time), { subject, files: [file] }, time));
  };
  branch(
    TRIAL_BRANCH,
    releaseBefore - 2 * DAY,
    'Try tighter runner limits',
    'modules/arc-runners/templates/runner.yaml',
  );
  branch(FIX_BRANCH, release + HOUR, 'Collect build cache garbage hourly', 'modules/buildkit/kubernetes/config.yaml');
  merge(repository, UNSTAGED, release + 2 * HOUR);
  return repository;
}

/** Adds a commit to main while the demo runs. */
export function growRepository(repository: DemoRepository, time: Seconds, changesModule: boolean): void {
  merge(repository, randomFor(repository.main).pick(changesModule ? LIVE : HARMLESS), time);
}
