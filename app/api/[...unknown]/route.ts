import { errorResponse } from '@/lib/server/json-route';
import { notFound } from '@/lib/server/request-error';

export function GET(): Response {
  return errorResponse(notFound('There is no such route. /api/v1/openapi.json lists those that there are.'));
}
