import type { CommitNote } from '@/lib/core/git/git-source';

/** What a simulated commit does. */
export interface Change {
  subject: string;
  risk?: string;
  notes?: CommitNote[];
  /** Relative to the OSDC folder; empty for a commit elsewhere in the repository. */
  files: string[];
  /** What it writes to those of `files` that something reads. */
  texts?: Record<string, string>;
  /** A key under `defaults` in clusters.yaml that it sets. */
  sets?: [section: string, key: string, value: string | number];
}

type Changes = [Change, ...Change[]];

const change = (subject: string, ...files: string[]): Change => ({ subject, files });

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
  change('Add a large-memory runner size', 'modules/arc-runners/defs/l-x86-mem.yaml'),
  change('Give arm64 runners more disk', 'modules/arc-runners/defs/l-arm64.yaml'),
  change('Lower the idle runner count', 'modules/arc-runners/defs/l-x86.yaml'),
];

export const ROUTINE: Changes = [
  ...LIVE,
  change('Let Karpenter use newer instance families', 'modules/karpenter/helm/values.yaml'),
  change('Raise the controller API rate limit', 'modules/arc/helm/values.yaml'),
  change('Consolidate idle nodes sooner', 'modules/nodepools/defs/cpu.yaml'),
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
