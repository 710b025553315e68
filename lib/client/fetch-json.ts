import { withQuery } from '@/lib/core/pages/links';

/** A view that takes longer than this counts as failed. */
export const PATIENCE_MS = 20_000;

/** Throws the server's own message when it refuses. */
export async function fetchJson<Body>(url: string, init?: RequestInit): Promise<Body> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The server didn't answer.");
  });
  const body = (await response.json().catch(() => null)) as { error?: { message?: string } } | null;
  if (response.ok && body === null) throw new Error("The server's answer couldn't be read.");
  if (response.ok) return body as Body;
  throw new Error(body?.error?.message ?? `The server answered ${response.status}.`);
}

/** Asks a view once. A page's own is kept current by `useView`. */
export function fetchView<Data>(name: string, query: Record<string, string>): Promise<Data> {
  return fetchJson<Data>(withQuery(`/api/view/${name}`, query), { signal: AbortSignal.timeout(PATIENCE_MS) });
}
