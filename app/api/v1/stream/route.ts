import { changeStream } from '@/lib/server/api/stream';
import { currentDashboard } from '@/lib/server/current-dashboard';

export function GET(request: Request): Response {
  return changeStream(currentDashboard(), request.signal);
}
