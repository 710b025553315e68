import { insightsView } from '@/lib/server/views/insights';
import { viewRoute } from '@/lib/server/views/live-view';

export const GET = viewRoute(insightsView);
