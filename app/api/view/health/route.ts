import { healthView } from '@/lib/server/diagnosis/views';
import { viewRoute } from '@/lib/server/views/live-view';

export const GET = viewRoute(healthView);
