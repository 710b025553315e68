import { rootCertificates } from 'node:tls';
import { MIB, readBytes } from '@/lib/adapters/files/read-text';

const BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** The authorities that this machine trusts, as kubectl finds them. Node's own list lacks a company's. */
export async function systemRoots(): Promise<string> {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS = '' } = process.env;
  // The comments between certificates come in any encoding.
  const read = (path: string): Promise<string> =>
    readBytes(path, 16 * MIB).then(
      (bytes) => Buffer.from(bytes).toString(),
      () => '',
    );
  const bundles = await Promise.all((SSL_CERT_FILE ? [SSL_CERT_FILE] : BUNDLES).map(read));
  return [bundles.find(Boolean) ?? rootCertificates.join('\n'), await read(NODE_EXTRA_CA_CERTS)].join('\n');
}
