import type { Feature } from '@/lib/core/feature/feature';
import { clusterExport, type ClusterExportNeeds } from './export';
import { type ClusterView, clusterView } from './view';

export function clusterFeature(needs: ClusterExportNeeds): Feature<{ cluster: ClusterView }> {
  return { views: { cluster: (params) => clusterView(needs, params) }, exports: [clusterExport(needs)] };
}
