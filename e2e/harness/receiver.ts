import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  headers: IncomingHttpHeaders;
  body: string;
  json: ReturnType<typeof JSON.parse>;
  /** What the receiver answered; null if it left the request hanging. */
  status: number | null;
}

/** A webhook receiver on loopback. Set `status` to make it fail, or to null to make it hang. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { status, headers } = receiver;
    receiver.requests.push({ headers: request.headers, body, json: JSON.parse(body), status });
    if (status !== null) response.writeHead(status, headers).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/s3cret-path`,
    status: 200 as number | null,
    headers: {} as Record<string, string>,
    requests: [] as Received[],
    accepted: () => receiver.requests.filter(({ status }) => status === 200).map(({ json }) => json),
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return receiver;
}
