import { viewRoute } from '@/lib/server/views/live-view';
import { moduleView } from '@/lib/server/views/module-view';

export const GET = viewRoute(moduleView);
