import { rolloutView } from '@/lib/server/views/rollout';
import { viewRoute } from '@/lib/server/views/live-view';

export const GET = viewRoute(rolloutView);
