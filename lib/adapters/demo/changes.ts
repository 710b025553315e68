import type { CommitNote } from '@/lib/core/git/git-source';

/** What a simulated commit does. */
export interface Change {
  subject: string;
  risk?: string;
  notes?: CommitNote[];
  /** Relative to the OSDC folder; empty for a commit elsewhere in the repository. */
  files: string[];
  /** The number in each of `files` that it moves, and by how much. */
  moves?: [key: string, by: number];
  /** A key under `defaults` in clusters.yaml that it sets. */
  sets?: [section: string, key: string, value: string | number];
}

type Changes = [Change, ...Change[]];

const change = (subject: string, ...files: string[]): Change => ({ subject, files });

const move = (subject: string, moves: Change['moves'], ...files: string[]): Change => ({ subject, files, moves });

const [LARGE_RUNNER, ARM_RUNNER, SMALL_RUNNER] = ['l-x86-16-128', 'l-arm64-16-62', 'l-x86-8-32'].map(
  (name) => `modules/arc-runners/defs/${name}.yaml`,
) as [string, string, string];
const CPU_POOL = 'modules/nodepools/defs/m7i.yaml';

function runner(name: string, instance: string, vcpu: number, memory: number): string {
  return `runner:\n  name: ${name}\n  instance_type: ${instance}\n  vcpu: ${vcpu}\n  memory: ${memory}Gi\n  disk_size: 200\n  max_burst_capacity: 250\n`;
}

/** The runner types and node pools, as the first commit has them. */
export const DEFINITIONS = {
  [LARGE_RUNNER]: runner('l-x86-16-128', 'r7i.4xlarge', 16, 96),
  [ARM_RUNNER]: runner('l-arm64-16-62', 'm8g.4xlarge', 16, 62),
  [SMALL_RUNNER]: runner('l-x86-8-32', 'm7i.4xlarge', 8, 32),
  [CPU_POOL]: 'nodepool:\n  name: m7i\n  instance_type: m7i.4xlarge\n  node_disk_size: 600\n',
};

export function setting(subject: string, ...sets: NonNullable<Change['sets']>): Change {
  return { subject, files: ['clusters.yaml'], sets };
}

/** None of these changes a module's inputs. */
export const HARMLESS: Changes = [
  change('Pin the actions of the lint workflow'),
  change('Retry flaky artifact uploads'),
  change('Rotate the macOS runner images'),
  change('Update the code owners'),
  change('Cache wheels in the nightly workflow'),
  change('Raise the Windows fleet quota'),
  change('Explain how to drain a node', 'docs/operations.md'),
  change('Correct the buildkit README', 'modules/buildkit/README.md'),
  change('Test runner name prefixes', 'modules/arc-runners/tests/test_names.py'),
  change('Cover empty node pool definitions', 'modules/nodepools/tests/test_defs.py'),
];

/** The modules that keep changing while the demo runs. */
export const LIVE_MODULE = 'arc-runners';
export const LIVE: Changes = [
  move('Give the large runner more memory', ['memory', 2], LARGE_RUNNER),
  move('Give arm64 runners more disk', ['disk_size', 50], ARM_RUNNER),
  move('Let runners burst further', ['max_burst_capacity', 10], LARGE_RUNNER, ARM_RUNNER, SMALL_RUNNER),
];

export const ROUTINE: Changes = [
  ...LIVE,
  change('Let Karpenter use newer instance families', 'modules/karpenter/helm/values.yaml'),
  change('Raise the controller API rate limit', 'modules/arc/helm/values.yaml'),
  move('Give CPU nodes more disk', ['node_disk_size', 50], CPU_POOL),
  change('Prune the build cache at 80%', 'modules/buildkit/kubernetes/config.yaml'),
  change('Alert on queued jobs', 'modules/monitoring/kubernetes/alerts.yaml'),
  change('Drop debug lines from runner logs', 'modules/logging/pipelines/base.alloy'),
  change('Skip busy pods in the clean-up', 'modules/zombie-cleanup/scripts/cleanup.py'),
  change('Tune the node-local DNS cache', 'base/kubernetes/node-local-dns.yaml'),
  change('Print the plan summary before applying', 'scripts/cluster-config.py'),
];

/** The last days before the newest release, which the clusters that lag have yet to get. */
export const AWAITING_PROMOTION: Change[] = [
  setting('Run six Karpenter replicas', 'karpenter', 'replicas', 6),
  change('Update the on-call guide', 'docs/on-call.md'),
  setting('Revert "Run six Karpenter replicas"', 'karpenter', 'replicas', 4),
  {
    ...setting('Bump the ARC chart to 0.15.0', 'arc', 'chart_version', '0.15.0'),
    risk: 'high',
    notes: [
      {
        heading: 'Notes',
        text: 'The listeners keep the old image until they are restarted. Deploy with restart_listeners, and watch their memory afterwards.',
      },
    ],
  },
  { ...change('Parse JSON logs from the listeners', 'modules/logging/pipelines/base.alloy'), risk: 'low' },
  change('Test the log pipeline', 'modules/logging/tests/test_pipeline.py'),
  change('Test the scaler thresholds', 'modules/keda/tests/test_scalers.py'),
  change('Keep GPU metrics for 30 days', 'modules/monitoring/kubernetes/dcgm.yaml'),
  change('Pin Prometheus to the monitoring nodes', 'modules/monitoring/helm/values.yaml'),
];

/** Merged after the newest release, for a module that has no staging. */
export const UNSTAGED: Change = {
  ...change('Set up NVLink before H100 nodes join', 'modules/nodepools-h100/scripts/node-setup.sh'),
  risk: 'medium: H100 nodes are replaced',
  notes: [
    {
      heading: 'Rollout',
      text: 'Only new nodes get this. See that the first one joins before the old ones are recycled.',
    },
  ],
};
