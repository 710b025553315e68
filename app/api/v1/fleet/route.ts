import { fleetResponse } from '@/lib/server/api/fleet-response';
import { currentDashboard } from '@/lib/server/current-dashboard';
import { errorResponse } from '@/lib/server/json-route';

export function GET(request: Request): Promise<Response> {
  return fleetResponse(currentDashboard(), request).catch(errorResponse);
}
