import { changesAnswer } from '@/lib/server/changes/changes-answer';
import { jsonRoute } from '@/lib/server/json-route';

export const GET = jsonRoute(changesAnswer);
