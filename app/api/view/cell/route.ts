import { cellDetailsView } from '@/lib/server/views/cell-details-view';
import { viewRoute } from '@/lib/server/views/live-view';

export const GET = viewRoute(cellDetailsView);
