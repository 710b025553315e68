import { viewRoute } from '@/lib/server/views/live-view';
import { timelineView } from '@/lib/server/views/timeline-view';

export const GET = viewRoute(timelineView);
