import { viewRoute } from '@/lib/server/views/live-view';
import { failuresView } from '@/lib/server/views/failures-view';

export const GET = viewRoute(failuresView);
