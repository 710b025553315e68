/** Bad usage or configuration. The message names the cause and the fix; the CLI exits with 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** By name, since the server and Next each load their own copy of the class. */
export function isUsageError(error: unknown): error is UsageError {
  return error instanceof Error && error.name === 'UsageError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A request that can't be answered. The message names the cause and the fix. */
export class RequestError extends Error {
  override name = 'RequestError';

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** By name, since the server and Next each load their own copy of the class. */
export function isRequestError(error: unknown): error is RequestError {
  return error instanceof Error && error.name === 'RequestError';
}

export function badRequest(message: string): RequestError {
  return new RequestError(400, 'bad-request', message);
}

export function notFound(message: string): RequestError {
  return new RequestError(404, 'not-found', message);
}
