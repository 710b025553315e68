import { viewRoute } from '@/lib/server/views/live-view';
import { missingView } from '@/lib/server/views/missing-view';

export const GET = viewRoute(missingView);
