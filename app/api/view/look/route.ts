import { lookAnswer } from '@/lib/server/diagnosis/views';
import { jsonRoute } from '@/lib/server/json-route';

export const GET = jsonRoute(lookAnswer);
