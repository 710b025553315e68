import { MIB, readText } from '@/lib/adapters/files/read-text';
import { AccessError } from '@/lib/domain/access-check';
import { messageOf } from '@/lib/domain/usage-error';

/** A file that a kubeconfig entry points at. */
export async function readNamedFile(path: string, step: 'tls' | 'credentials'): Promise<string> {
  try {
    return await readText(path, 4 * MIB);
  } catch (error) {
    const access = step === 'tls' ? 'unreachable' : 'unauthorized';
    const detail = "The kubeconfig names a file that can't be used.";
    throw new AccessError({ step, access, detail, mend: messageOf(error) });
  }
}

/** A certificate or key that an entry gives inline, in base64, or as a file. */
export async function readPem(
  data: string | undefined,
  path: string | undefined,
  step: 'tls' | 'credentials',
): Promise<string | undefined> {
  if (data) return Buffer.from(data, 'base64').toString();
  return path && readNamedFile(path, step);
}
