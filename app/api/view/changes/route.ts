import { changesView } from '@/lib/server/changes/changes-view';
import { viewRoute } from '@/lib/server/views/live-view';

export const GET = viewRoute(changesView);
