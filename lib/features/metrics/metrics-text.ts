import { countsAsDeploy, isInFlight, type Run, subjectOf, timeOf } from '@/lib/core/audit-log/run';
import { jobRunId } from '@/lib/core/audit-log/run-id';
import { isReadable } from '@/lib/core/catalogue/cluster';
import { deployStepOf } from '@/lib/core/ci/outcomes';
import { URGENT_KINDS } from '@/lib/core/fleet/finding-kinds';
import { presenceOf } from '@/lib/core/fleet/finding-rule';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { MINUTE } from '@/lib/core/time/time';
import { gaugeHeader, type Labels, type Sample, sampleLines, withLabels } from './exposition';

/** Per cluster. Prometheus keeps the earlier ones that it has scraped. */
const RECENT_DEPLOYS = 10;
/** By then a run's first records and its job have met. Until they do, its id may change. */
const SETTLED_AFTER = 2 * MINUTE;

export interface MetricsInput {
  moment: FleetMoment;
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
    input.moment.fleet().clusters.map((cluster) => sampleLines(name, labelsOf(cluster), of(cluster, input))),
  );
}

function perCell(name: string, help: string, of: (cell: Cell) => Sample[]): Metric {
  return gauge(name, help, (name, { moment }) =>
    moment.fleet().clusters.map((cluster) => {
      const shared = labelsOf(cluster);
      return cluster.cells
        .map((cell) => sampleLines(name, withLabels(shared, { module: cell.module }), of(cell)))
        .join('');
    }),
  );
}

// Prometheus never forgets a series, so a deploy whose labels changed would be marked twice on a graph. A job is known
// before its records are, and so gives the id and the start.
const lastingId = ({ id, cluster, ci }: Run): string => (ci ? jobRunId(cluster, ci) : id);
const lastingStart = ({ startedAt, ci }: Run): number => (ci && deployStepOf(ci)?.startedAt) ?? startedAt;

function perDeploy(name: string, help: string, of: (run: Run, labels: Labels) => Sample[]): Metric {
  return perCluster(name, help, ({ id }, { moment }) =>
    moment
      .runs({ cluster: id, where: countsAsDeploy, limit: RECENT_DEPLOYS })
      .runs.filter((run) => run.status !== 'running' || moment.asOf - run.startedAt >= SETTLED_AFTER)
      .flatMap((run) => of(run, { run: lastingId(run), subject: subjectOf(run), commit: shortCommit(run.commit) })),
  );
}

// The number of series depends on the fleet and never on its history.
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
    ({ observedAt }, { moment }) => (observedAt === null ? [] : [[moment.asOf - observedAt]]),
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
  perCluster('deploys_waiting', 'CI jobs that have yet to begin, by what they wait for.', ({ waiting }, { moment }) =>
    (moment.ci.status.readAt === null ? [] : ['approval', 'queue']).map((reason) => [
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
  // A start has no result: Prometheus would keep the series that said "running", and a graph would mark it for ever.
  perDeploy('deploy_start_timestamp_seconds', 'When a recent deploy began.', (run, labels) => [
    [lastingStart(run), labels],
  ]),
  perDeploy('deploy_end_timestamp_seconds', 'When a recent deploy ended, or was last heard of.', (run, labels) =>
    isInFlight(run.status) ? [] : [[run.finishedAt ?? run.lastActivityAt, { ...labels, result: run.status }]],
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
  single(
    'github_data_age_seconds',
    "Time since CI's jobs were last known to be current.",
    ({ moment: { asOf, ci } }) => (ci.status.readAt === null ? [] : [[Math.max(0, asOf - ci.status.readAt)]]),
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
