import { jsonRoute, type Route } from '@/lib/server/json-route';

// The gate has already refused a request from another site.
export const POST: Route = (request, context) =>
  jsonRoute((dashboard, params) => dashboard.importUpload(params, request.body))(request, context);
