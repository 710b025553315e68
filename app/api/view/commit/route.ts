import { commitView } from '@/lib/server/views/commit';
import { viewRoute } from '@/lib/server/views/live-view';

export const GET = viewRoute(commitView);
