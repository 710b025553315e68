import { cellDetailsView } from './cell-details-view';
import { clusterView } from './cluster-view';
import { failuresView } from './failures-view';
import type { View } from './live-view';
import { matrixView } from './matrix-view';
import { missingView } from './missing-view';
import { moduleView } from './module-view';
import { runView } from './run-view';
import { timelineView } from './timeline-view';

/** A page stays live only if its view is listed here. */
export const ALL_VIEWS: View<unknown>[] = [
  cellDetailsView,
  clusterView,
  failuresView,
  matrixView,
  missingView,
  moduleView,
  runView,
  timelineView,
];
