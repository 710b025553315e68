import { z } from 'zod';
import type { Operation, Route } from '@/lib/core/api/route';
import { attemptSchema, cellSchema, errorSchema } from '@/lib/core/api/schemas';
import type { Feature } from '@/lib/core/feature/feature';

const pathOfBody = (name: string): string => `#/components/schemas/${name}`;

function jsonContent(name: string): object {
  return { 'application/json': { schema: { $ref: pathOfBody(name) } } };
}

function bodySchemas(routes: Route[]): object {
  const named = routes.flatMap(({ operation }) => (typeof operation?.body === 'object' ? [operation.body] : []));
  const bodies = {
    Attempt: attemptSchema,
    Cell: cellSchema,
    Error: errorSchema,
    ...Object.fromEntries(named.map(({ name, schema }) => [name, schema])),
  };
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries<z.ZodType>(bodies)) registry.add(schema, { id });
  // The form for input leaves objects open, as they must be: later releases add fields.
  const { schemas } = z.toJSONSchema(registry, { io: 'input', uri: pathOfBody });
  for (const schema of Object.values(schemas)) {
    delete schema.$id;
    delete schema.$schema;
  }
  return schemas;
}

function parametersOf(path: string, { parameters = z.object() }: Operation): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(parameters, { io: 'input' });
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as z.core.JSONSchema.JSONSchema;
    const place = path.includes(`{${name}}`) ? 'path' : 'query';
    return { name, in: place, required: required.includes(name), description, schema };
  });
}

function describe({ path, method }: Route, operation: Operation): object {
  const { id, summary, body, upload } = operation;
  return {
    [method?.toLowerCase() ?? 'get']: {
      operationId: id,
      summary,
      parameters: parametersOf(path, operation),
      requestBody: upload && {
        description: upload,
        required: true,
        content: { 'text/plain': { schema: { type: 'string' } } },
      },
      responses: {
        200: { description: summary, content: typeof body === 'object' ? jsonContent(body.name) : { [body]: {} } },
        default: { description: 'The cause and the fix', content: jsonContent('Error') },
      },
    },
  };
}

/** Made from the schemas that the routes themselves use. */
export function openApiDocument(routes: Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    if (route.operation) paths[route.path] = { ...paths[route.path], ...describe(route, route.operation) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'OSDC Deploy Audit',
      version: '1',
      description:
        'What is deployed on every cluster. Times are ISO 8601 in UTC. Fields are added, and never renamed or removed.',
    },
    // Which of the two applies depends on how the dashboard is hosted.
    security: [{}, { token: [] }],
    paths,
    components: { schemas: bodySchemas(routes), securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}

export function openApiFeature({ routes }: { routes: Route[] }): Feature {
  const own: Route = {
    path: '/api/v1/openapi.json',
    operation: { id: 'getOpenApi', summary: 'This document', body: 'application/json' },
    answer: () => openApiDocument([...routes, own]),
  };
  return { routes: [own] };
}
