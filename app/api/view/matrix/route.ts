import { matrixView } from '@/lib/server/views/matrix-view';
import { viewRoute } from '@/lib/server/views/live-view';

export const GET = viewRoute(matrixView);
