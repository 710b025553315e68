import { jsonRoute } from '@/lib/server/json-route';
import { commitAnswer } from '@/lib/server/repo/answers';

export const GET = jsonRoute(commitAnswer);
