import { fleetQuery, readQuery, requireCluster } from '@/lib/core/api/query';
import { type GapNote, gapNotes } from '@/lib/core/audit-log/gaps';
import type { RunnerImage } from '@/lib/core/audit-log/reading';
import { type AcknowledgedNote, acknowledgedNotes } from '@/lib/core/display/acknowledged-notes';
import { type AttentionCard, attentionCards } from '@/lib/core/display/attention-cards';
import { cellView, type CellView, type CommitInfos, describeAll } from '@/lib/core/display/cell-view';
import { type FreshnessDisplay, freshnessDisplayOf } from '@/lib/core/display/freshness';
import { runRow, type RunRow } from '@/lib/core/display/run-row';
import { versionsSentence } from '@/lib/core/display/versions-sentence';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import type { AccessCheck } from '@/lib/core/fleet/access-check';
import { isLost } from '@/lib/core/fleet/cluster';
import type { ClusterAccess } from '@/lib/core/fleet/cluster-access';
import type { ClusterState, Finding } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Seconds } from '@/lib/core/time/time';
import { clusterHeading } from './heading';

const RECENT_RUNS = 10;
const RECENT_IMAGES = 5;

const WATCHED = "Watched. Edits to other kinds, such as a runner's hook ConfigMap, aren't checked.";

export interface ClusterNeeds extends FleetNeeds {
  access: ClusterAccess;
}

export interface ClusterView extends Pick<
  ClusterState,
  'id' | 'spec' | 'reason' | 'observedAt' | 'importedAt' | 'fromCi'
> {
  asOf: Seconds;
  past: boolean;
  heading: string;
  summary: string;
  freshness: FreshnessDisplay;
  lost: boolean;
  context: string;
  checks: AccessCheck[];
  /** How much of what runs there is checked. */
  workloads: string;
  cards: AttentionCard[];
  acknowledged: AcknowledgedNote[];
  /** Those that have no card. */
  findings: Finding[];
  gaps: GapNote[];
  cells: CellView[];
  commits: CommitInfos;
  runnerImages: RunnerImage[];
  rows: RunRow[];
}

function imagesAt(images: RunnerImage[], { past, asOf }: FleetMoment): RunnerImage[] {
  return images
    .filter(({ resolvedAt }) => !past || (resolvedAt !== null && resolvedAt <= asOf))
    .slice(0, RECENT_IMAGES);
}

export function clusterView({ store, repository, access }: ClusterNeeds, params: URLSearchParams): ClusterView {
  const moment = store.moment(readQuery(fleetQuery, params).at);
  const { asOf, past } = moment;
  const { memory } = requireCluster(moment, params.get('id') ?? '');
  const state = moment.state(memory.spec.id) as ClusterState;
  const { id, spec, reason, observedAt, importedAt, fromCi, cells } = state;
  const reading = moment.reading(id);
  const dropped = moment.gaps({ cluster: id }).filter(({ kind }) => kind === 'dropped');
  return {
    ...{ asOf, past, id, spec, reason, observedAt, importedAt, fromCi },
    heading: clusterHeading(state, moment),
    summary: observedAt === null ? '' : versionsSentence(cells, 'module'),
    freshness: freshnessDisplayOf(state, moment),
    lost: isLost(state.access),
    context: access.contextOf(spec),
    checks: past ? [] : access.lastChecks(id),
    workloads: reading ? (reading.notChecked ?? WATCHED) : 'Not read',
    cards: attentionCards([state], moment, repository).filter(({ kind }) => kind !== 'lost'),
    acknowledged: acknowledgedNotes([state], moment),
    findings: state.findings.filter(({ urgent }) => !urgent),
    gaps: gapNotes(dropped, asOf),
    cells: cells.map((cell) => cellView(cell, asOf)),
    commits: describeAll(
      repository,
      cells.flatMap(({ good, latest }) => [good, latest]),
    ),
    runnerImages: imagesAt(memory.runnerImages, moment),
    rows: moment.runs({ cluster: id, limit: RECENT_RUNS }).runs.map((run) => runRow(run, moment, repository)),
  };
}
