import { viewRoute } from '@/lib/server/views/live-view';
import { clusterView } from '@/lib/server/views/cluster-view';

export const GET = viewRoute(clusterView);
