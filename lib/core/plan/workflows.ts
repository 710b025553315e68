import { parseDocument } from 'yaml';
import { z } from 'zod';
import { type ClusterSpec, type Freshness, isReadable } from '@/lib/core/catalogue/cluster';
import { OSDC_ROLLOUTS } from '@/lib/core/ci/rollouts';
import { remember } from '@/lib/core/collections/remember';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { GitFacts } from '@/lib/core/git/git-facts';
import { MAIN } from '@/lib/core/git/git-ref';
import { shellCommand } from '@/lib/core/text/shell';
import type { Planning } from './changes';

// There are two ways to change a cluster: the operators' workflows on GitHub, and `just` on a laptop.

/** Each workflow's file, and its input that names the clusters. */
export const WORKFLOWS = {
  deploy: { file: 'osdc-deploy-prod.yml', input: 'target' },
  drain: { file: 'osdc-drain.yml', input: 'cluster' },
  undrain: { file: 'osdc-undrain.yml', input: 'cluster' },
} as const;

/** A branch that a workflow can be run from. Its commit is null without a repository. */
export interface Branch {
  name: string;
  commit: string | null;
}

export interface Workflow {
  /** Each value of its input, with the clusters that it stands for; the widest first. */
  targets: [name: string, clusters: string[]][];
  inputs: string[];
  line(target: string, ...switchedOn: string[]): string;
}

/** Another organisation runs it, so no command on our reader's laptop reaches it. OSDC's lf clusters are such. */
export function isForeign({ id, accessible }: ClusterSpec, access: Freshness['access']): boolean {
  return !accessible || access === 'no-access' || id.startsWith('lf-');
}

export const takesLaptop = ({ spec, access }: ClusterState): boolean => isReadable(access) && !isForeign(spec, access);

export function mainBranch({ fleet, settings }: Planning): Branch {
  const name = settings.repository.mainBranch?.replace(/^(origin|upstream)\//, '') ?? MAIN;
  return { name, commit: fleet.main?.sha ?? null };
}

const inputsSchema = z.record(z.string(), z.object({ options: z.array(z.string()).default([]) }));
const fileSchema = z.object({ on: z.object({ workflow_dispatch: z.object({ inputs: inputsSchema }) }) });
type Inputs = z.output<typeof inputsSchema>;
const inputsByText = new WeakMap<GitFacts, Map<string, Inputs>>();

/** A run takes its inputs from the file on its own branch. */
function inputsAt(facts: GitFacts, commit: string, file: string): Inputs {
  const top = facts.reader.source.folder.replace(/[^/]+\/?/g, '../');
  const text = facts.text(commit, `${top}.github/workflows/${file}`);
  if (text.state !== 'known') return {};
  const kept = remember(inputsByText, facts, () => new Map<string, Inputs>());
  return remember(kept, text.value, () => {
    const parsed = parseDocument(text.value);
    return parsed.errors.length ? {} : (fileSchema.safeParse(parsed.toJS()).data?.on.workflow_dispatch.inputs ?? {});
  });
}

/** With no file to read, a workflow is taken to serve OSDC's prod clusters, and those that it has been seen to. */
function usualInputs({ fleet }: Planning, kind: keyof typeof WORKFLOWS): Inputs {
  const seen = fleet.clusters.filter(({ id }) =>
    fleet.jobs(id)?.some((job) => (kind === 'deploy' ? job.workflow === WORKFLOWS.deploy.file : job.kind !== 'deploy')),
  );
  const clusters = [...new Set([...OSDC_ROLLOUTS.flat().map(([, id]) => id), ...seen.map(({ id }) => id)])];
  return kind === 'deploy'
    ? { target: { options: ['all', 'all-meta', 'all-lf', ...clusters] }, restart_listeners: { options: [] } }
    : { cluster: { options: clusters } };
}

/** The flag that lets `gh` work in any folder. The address is the repository's, or that of a page within it. */
export function repoFlag(address: string | null | undefined): string[] {
  const name = /^https?:\/\/([^/]+\/[^/]+\/[^/]+)/.exec(address ?? '')?.[1]?.replace(/^github\.com\//, '');
  return name ? ['--repo', name] : [];
}

export function workflowOn(planning: Planning, kind: keyof typeof WORKFLOWS, branch: Branch): Workflow {
  const { facts, fleet } = planning;
  const { file, input } = WORKFLOWS[kind];
  const inputs = facts && branch.commit ? inputsAt(facts, branch.commit, file) : usualInputs(planning, kind);
  const options = inputs[input]?.options ?? [];
  const clusters = options.filter((name) => !/^all(-|$)/.test(name));
  const targets = options.map((name): Workflow['targets'][number] => [
    name,
    clusters.includes(name) ? [name] : clusters.filter((id) => name === 'all' || id.startsWith(`${name.slice(4)}-`)),
  ]);
  // A group is known only by the prefix of its clusters' names, which proves nothing while some cluster fits no group.
  const groups = targets.filter(([name]) => name.startsWith('all-'));
  const isGrouped = clusters.every((id) => groups.some(([, ids]) => ids.includes(id)));
  const address = fleet.clusters.map(({ id }) => fleet.jobs(id)?.at(-1)?.url).find(Boolean);
  return {
    targets: targets
      .filter(([name, ids]) => ids[0] === name || (ids.length > 1 && (name === 'all' || isGrouped)))
      .sort(([a, one], [b, other]) => other.length - one.length || a.length - b.length),
    inputs: Object.keys(inputs),
    line(target, ...switchedOn) {
      const fields = [`${input}=${target}`, ...switchedOn.map((name) => `${name}=true`)].flatMap((one) => ['-f', one]);
      const repo = repoFlag(address ?? facts?.reader.source.forgeUrl);
      return shellCommand('gh', 'workflow', 'run', file, '--ref', branch.name, ...fields, ...repo);
    },
  };
}

export const serves = ({ targets }: Workflow, cluster: string): boolean => targets.some(([name]) => name === cluster);
