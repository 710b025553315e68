import { jsonRoute } from '@/lib/server/json-route';
import { compareAnswer } from '@/lib/server/repo/answers';

export const GET = jsonRoute(compareAnswer);
