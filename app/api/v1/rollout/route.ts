import { jsonRoute } from '@/lib/server/json-route';
import { rolloutAnswer } from '@/lib/server/repo/answers';

export const GET = jsonRoute(rolloutAnswer);
