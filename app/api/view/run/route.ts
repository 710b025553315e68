import { viewRoute } from '@/lib/server/views/live-view';
import { runView } from '@/lib/server/views/run-view';

export const GET = viewRoute(runView);
