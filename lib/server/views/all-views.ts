import { changesView } from '@/lib/server/changes/changes-view';
import { healthView, runDiagnosisView } from '@/lib/server/diagnosis/views';
import { cellDetailsView } from './cell-details-view';
import { clusterView } from './cluster-view';
import { commitView } from './commit';
import { compareView } from './compare';
import { failuresView } from './failures-view';
import { insightsView } from './insights';
import type { View } from './live-view';
import { matrixView } from './matrix-view';
import { missingView } from './missing-view';
import { moduleView } from './module-view';
import { rolloutView } from './rollout';
import { runView } from './run-view';
import { timelineView } from './timeline-view';

/** A page stays live only if its view is listed here. */
export const ALL_VIEWS: View<unknown>[] = [
  cellDetailsView,
  changesView,
  clusterView,
  commitView,
  compareView,
  failuresView,
  healthView,
  insightsView,
  matrixView,
  missingView,
  moduleView,
  rolloutView,
  runDiagnosisView,
  runView,
  timelineView,
];
