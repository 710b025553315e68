import { jsonRoute } from '@/lib/server/json-route';
import { insightsAnswer } from '@/lib/server/repo/answers';

export const GET = jsonRoute(insightsAnswer);
