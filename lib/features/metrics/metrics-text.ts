import { timeOf } from '@/lib/core/audit-log/run';
import { isReadable } from '@/lib/core/catalogue/cluster';
import type { CiStatus } from '@/lib/core/ci/job-source';
import { URGENT_KINDS } from '@/lib/core/fleet/finding-kinds';
import { presenceOf } from '@/lib/core/fleet/finding-rule';
import type { Cell, ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import { gaugeHeader, type Sample, sampleLines, withLabels } from './exposition';

export interface MetricsInput {
  fleet: Fleet;
  ci: CiStatus;
  demo: boolean;
  warnings: readonly string[];
  /** Per webhook. */
  waitingAlerts: ReadonlyMap<string, number>;
}

/** It yields its header, and then its samples a cluster at a time. */
type Metric = (input: MetricsInput) => Iterable<string>;

function gauge(name: string, help: string, lines: (name: string, input: MetricsInput) => Iterable<string>): Metric {
  return function* (input) {
    yield gaugeHeader(`deploy_audit_${name}`, help);
    yield* lines(`deploy_audit_${name}`, input);
  };
}

function single(name: string, help: string, of: (input: MetricsInput) => Sample[]): Metric {
  return gauge(name, help, (name, input) => [sampleLines(name, '', of(input))]);
}

const labelsOf = ({ id, environment }: ClusterState): string => withLabels('', { cluster: id, environment });

function perCluster(name: string, help: string, of: (cluster: ClusterState, input: MetricsInput) => Sample[]): Metric {
  return gauge(name, help, (name, input) =>
    input.fleet.clusters.map((cluster) => sampleLines(name, labelsOf(cluster), of(cluster, input))),
  );
}

function perCell(name: string, help: string, of: (cell: Cell) => Sample[]): Metric {
  return gauge(name, help, (name, { fleet }) =>
    fleet.clusters.map((cluster) => {
      const shared = labelsOf(cluster);
      return cluster.cells
        .map((cell) => sampleLines(name, withLabels(shared, { module: cell.module }), of(cell)))
        .join('');
    }),
  );
}

// No label holds a commit, a user or a run, so the number of series depends on the fleet and never on its history.
// Where we know nothing there is no sample: a zero would read as good news.
const METRICS: Metric[] = [
  perCluster('cluster_up', "Whether the cluster's audit log can be read.", ({ access }) => [
    [Number(isReadable(access))],
  ]),
  perCluster('cluster_access', 'Always 1; the label says how the cluster is read, or why it is not.', ({ access }) => [
    [1, { access }],
  ]),
  perCluster(
    'cluster_data_age_seconds',
    "Time since the cluster's data was last known to be current.",
    ({ observedAt }, { fleet }) => (observedAt === null ? [] : [[fleet.asOf - observedAt]]),
  ),
  perCluster('open_failures', 'Failed runs that nothing has fixed yet.', ({ observedAt, failures }) =>
    observedAt === null ? [] : [[failures.length]],
  ),
  perCluster('deploys_in_flight', 'Runs that have begun and not ended.', ({ observedAt, inFlight }) =>
    (observedAt === null ? [] : ['running', 'stale']).map((state) => [
      inFlight.filter((run) => run.state === state).length,
      { state },
    ]),
  ),
  perCluster('deploys_waiting', 'CI jobs that have yet to begin, by what they wait for.', ({ waiting }, { ci }) =>
    (ci.readAt === null ? [] : ['approval', 'queue']).map((reason) => [
      waiting.filter((job) => job.reason === reason).length,
      { reason },
    ]),
  ),
  perCluster('urgent_findings', 'Findings that someone must act on.', (cluster) =>
    URGENT_KINDS.flatMap((kind): Sample[] => {
      const count = cluster.findings.filter((finding) => finding.urgent && finding.kind === kind).length;
      return count > 0 || presenceOf(cluster, kind) === 'absent' ? [[count, { kind }]] : [];
    }),
  ),
  perCell('cell_state', "Always 1; the label is the module's state on the cluster.", ({ state }) => [[1, { state }]]),
  perCell('cell_health', "Always 1; the label is how the module's workloads are, where that is known.", ({ health }) =>
    health === 'unknown' ? [] : [[1, { health }]],
  ),
  perCell('cell_last_success_timestamp_seconds', 'When the last good version was deployed.', ({ good }) =>
    good ? [[timeOf(good)]] : [],
  ),
  perCell('cell_drift', 'Always 1; the label compares the last good version with the baseline.', ({ drift }) =>
    drift ? [[1, { drift }]] : [],
  ),
  single('github_data_age_seconds', "Time since CI's jobs were last known to be current.", ({ fleet, ci }) =>
    ci.readAt === null ? [] : [[Math.max(0, fleet.asOf - ci.readAt)]],
  ),
  single('webhook_waiting_alerts', 'Alerts that have yet to be delivered.', ({ waitingAlerts }) =>
    [...waitingAlerts].map(([webhook, count]) => [count, { webhook }]),
  ),
  single('warnings', 'Troubles of the dashboard itself.', ({ warnings }) => [[warnings.length]]),
  single('demo', 'Whether the fleet is the simulated one.', ({ demo }) => [[Number(demo)]]),
];

export function* metricsText(input: MetricsInput): Generator<string> {
  for (const metric of METRICS) yield* metric(input);
}
