import { runAnswer } from '@/lib/server/api/answers';
import { jsonRoute } from '@/lib/server/json-route';

export const GET = jsonRoute(runAnswer);
