import { MIB, readText } from '@/lib/adapters/files/read-text';
import { messageOf } from '@/lib/core/errors/errors';
import { type AccessError, notLoggedIn, unreachable } from '@/lib/core/fleet/access-check';

type Step = 'context' | 'credentials';

export const COPY_RAW = 'To copy a kubeconfig whole, use `kubectl config view --raw`.';

/** A file that a kubeconfig entry points at. */
export function readNamedFile(path: string, step: Step): Promise<string> {
  return readText(path, 4 * MIB).catch((error: unknown) => {
    throw faultAt(step, "The kubeconfig names a file that can't be used.", messageOf(error));
  });
}

/** A certificate or key that an entry gives as a file in `field`, or in base64 in `field-data`. */
export async function readPem<Field extends string>(
  entry: Partial<Record<NoInfer<Field | `${Field}-data`>, string>>,
  field: Field,
): Promise<string | undefined> {
  const step = field === 'certificate-authority' ? 'context' : 'credentials';
  const [data, path] = [entry[`${field}-data`], entry[field]];
  const pem = data ? Buffer.from(data, 'base64').toString() : path && (await readNamedFile(path, step));
  if (pem === undefined || pem.includes('-----BEGIN ')) return pem;
  throw data
    ? faultAt(step, `The kubeconfig's ${field}-data is not PEM in base64.`, COPY_RAW)
    : faultAt(step, `${path} is not a PEM file.`, `Correct ${field} in the kubeconfig.`);
}

function faultAt(step: Step, detail: string, fix: string): AccessError {
  return step === 'context' ? unreachable(step, detail, fix) : notLoggedIn(detail, fix);
}
