import { jsonRoute } from '@/lib/server/json-route';
import { searchAnswer } from '@/lib/server/search/search-answer';

export const GET = jsonRoute(searchAnswer);
