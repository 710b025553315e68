import { copiedReport } from '@/lib/server/export/answers';
import { jsonRoute } from '@/lib/server/json-route';

export const GET = jsonRoute(copiedReport);
