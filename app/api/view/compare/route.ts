import { compareView } from '@/lib/server/views/compare';
import { viewRoute } from '@/lib/server/views/live-view';

export const GET = viewRoute(compareView);
