import { z } from 'zod';
import type { Viewer } from '@/lib/core/pages/viewer';

export const JSON_TYPE = 'application/json; charset=utf-8';

/** A whole body, with its media type. */
export class TextBody {
  /** Readers of a kept answer share these, and Node 20 is slow to make a response of a long string. */
  readonly bytes: Uint8Array<ArrayBuffer>;

  constructor(
    readonly type: string,
    text: string,
  ) {
    this.bytes = new TextEncoder().encode(text);
  }
}

export interface RouteRequest {
  body: AsyncIterable<Uint8Array>;
  /** Aborted once the client has gone. */
  signal: AbortSignal;
  /** Null with no login, and for a bearer token. */
  viewer: Viewer | null;
}

/** How the OpenAPI document describes a route. */
export interface Operation {
  id: string;
  summary: string;
  parameters?: z.ZodObject;
  /** A JSON body, under the name that generated clients give its type, or the media type of any other. */
  body: { name: string; schema: z.ZodType } | `${string}/${string}`;
  /** What a POST sends. */
  upload?: string;
}

export interface Route {
  /** A `{name}` in it comes among the parameters. */
  path: string;
  method?: 'POST' | 'DELETE';
  /** Every public route under /api/v1 has one. */
  operation?: Operation;
  /** Many ask for the same, so its answer is worked out once per change. */
  keptUntilChange?: boolean;
  /** A `Response` is sent as it is, a `TextBody` as its type says, and anything else as JSON. */
  answer(params: URLSearchParams, request: RouteRequest): unknown;
}

interface JsonRoute<Schema extends z.ZodType> extends Omit<Operation, 'body'>, Pick<Route, 'path' | 'method'> {
  body: { name: string; schema: Schema };
  answer: (params: URLSearchParams, request: RouteRequest) => z.output<Schema> | Promise<z.output<Schema>>;
}

/** A public route. Its schema documents the body and writes it, leaving out what it doesn't name. */
export function jsonRoute<Schema extends z.ZodType>({ path, method, answer, ...operation }: JsonRoute<Schema>): Route {
  return {
    path,
    method,
    operation,
    answer: async (params, request) => z.encode(operation.body.schema, await answer(params, request)),
  };
}

/** Data for our own browser code. It is no part of the public API. */
export function viewRoute(name: string, answer: (params: URLSearchParams) => unknown): Route {
  return { path: `/api/view/${name}`, keptUntilChange: true, answer };
}
