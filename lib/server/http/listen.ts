import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { UsageError } from '@/lib/domain/usage-error';

function explain(error: NodeJS.ErrnoException, host: string, port: number): string {
  switch (error.code) {
    case 'EADDRINUSE':
      return `Port ${port} is already in use on ${host}. Stop what listens there, or choose another with --port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    default:
      return `Can't listen on ${host} (${error.code ?? error.message}). Give --host an address of this machine.`;
  }
}

export function listen(server: Server, host: string, port: number): Promise<AddressInfo> {
  return new Promise((resolve, reject) => {
    const refuse = (error: Error): void => reject(new UsageError(explain(error, host, port)));
    server.once('error', refuse).listen(port, host, () => {
      server.off('error', refuse);
      resolve(server.address() as AddressInfo);
    });
  });
}

/** The URL at which this machine reaches a bound address. */
export function localUrl({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}
