import { jsonRoute } from '@/lib/server/json-route';
import { openApiDocument } from '@/lib/server/openapi/document';

export const GET = jsonRoute(openApiDocument);
