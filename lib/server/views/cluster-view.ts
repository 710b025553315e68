import type { AccessCheck } from '@/lib/domain/access-check';
import { isLost } from '@/lib/domain/cluster';
import type { ClusterState, Finding } from '@/lib/domain/fleet';
import type { FleetMoment } from '@/lib/domain/fleet-moment';
import { gapNotes, type GapNote } from '@/lib/domain/gaps';
import { attentionCards, type AttentionCard } from '@/lib/domain/matrix/attention-cards';
import { sightLookOf, type SightLook } from '@/lib/domain/matrix/sight-words';
import { clusterHeading, versionsSentence } from '@/lib/domain/matrix/summaries';
import type { RunnerImage } from '@/lib/domain/reading';
import type { Seconds } from '@/lib/domain/time';
import { fleetQuery, readQuery, requireCluster } from '@/lib/server/api/query';
import { importOffer, type ImportOffer } from '@/lib/server/import/offer';
import { cellView, describeAll, type CellView, type CommitInfos } from './cell-view';
import type { View } from './live-view';
import { runRow, type RunRow } from './run-row';

const RECENT_RUNS = 10;
const RECENT_IMAGES = 5;

export interface ClusterView extends Pick<ClusterState, 'id' | 'spec' | 'reason' | 'observedAt' | 'importedAt'> {
  asOf: Seconds;
  past: boolean;
  heading: string;
  summary: string;
  sight: SightLook;
  lost: boolean;
  context: string;
  checks: AccessCheck[];
  cards: AttentionCard[];
  /** Those that have no card. */
  findings: Finding[];
  gaps: GapNote[];
  cells: CellView[];
  commits: CommitInfos;
  runnerImages: RunnerImage[];
  rows: RunRow[];
  importOffer: ImportOffer | null;
}

function imagesAt(images: RunnerImage[], { past, asOf }: FleetMoment): RunnerImage[] {
  return images
    .filter(({ resolvedAt }) => !past || (resolvedAt !== null && resolvedAt <= asOf))
    .slice(0, RECENT_IMAGES);
}

export const clusterView: View<ClusterView> = {
  name: 'cluster',
  answer(dashboard, params) {
    const { repository } = dashboard;
    const moment = dashboard.moment(readQuery(fleetQuery, params).at);
    const { asOf, past } = moment;
    const { memory } = requireCluster(moment, params.get('id') ?? '');
    const state = moment.state(memory.spec.id) as ClusterState;
    const { id, spec, reason, observedAt, importedAt, cells } = state;
    const dropped = moment.gaps({ cluster: id }).filter(({ kind }) => kind === 'dropped');
    return {
      ...{ asOf, past, id, spec, reason, observedAt, importedAt },
      heading: clusterHeading(state, moment),
      summary: observedAt === null ? '' : versionsSentence(cells, 'module'),
      sight: sightLookOf(state, moment),
      lost: isLost(state.access),
      context: dashboard.contextOf(id),
      checks: past ? [] : (dashboard.live?.lastChecks(id) ?? []),
      cards: attentionCards([state], moment, repository).filter(({ kind }) => kind !== 'lost'),
      findings: state.findings.filter(({ urgent }) => !urgent),
      gaps: gapNotes(dropped, asOf),
      cells: cells.map((cell) => cellView(cell, asOf)),
      commits: describeAll(
        repository,
        cells.flatMap(({ good, latest }) => [good, latest]),
      ),
      runnerImages: imagesAt(memory.runnerImages, moment),
      rows: moment.runs({ cluster: id, limit: RECENT_RUNS }).runs.map((run) => runRow(run, moment, repository)),
      importOffer: past ? null : importOffer(dashboard, id),
    };
  },
};
