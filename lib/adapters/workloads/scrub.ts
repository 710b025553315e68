import { HIDDEN, hideCredentials, hideKnown } from '@/lib/adapters/login/redact';
import { NOT_MEANT_FOR_IT } from '@/lib/core/workloads/karpenter';

const LONGEST = 1500;

/** A cluster's message without the environment values and credentials that runtimes and registries quote. */
export function scrub(message: string, values: readonly string[] = []): string {
  if (!message) return message;
  const clean = hideCredentials(hideKnown(message, values).slice(0, 4 * LONGEST))
    .replace(/[\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .replace(/(https?:\/\/[^\s?"]+)\?[^\s"]+/g, `$1?${HIDDEN}`)
    .replace(/\b([A-Z][A-Z\d_]{2,})=[^\s"]+/g, `$1=${HIDDEN}`)
    .replace(/(\.env\[\d+\]\.value: [A-Za-z ]+: )"(?:[^"\\]|\\.)*"/g, `$1${HIDDEN}`);
  return clean.length > LONGEST ? `${clean.slice(0, LONGEST)}…` : clean;
}

/** Karpenter gives a reason for each node pool. With dozens, the one pool that the pod is meant for would be cut off. */
export function withoutMismatches(message: string): string {
  if (message.length <= LONGEST) return message;
  const [first = '', ...rest] = message.split('; ');
  const kept = rest.filter((part) => !NOT_MEANT_FOR_IT.test(part));
  return kept.length === 0 || kept.length === rest.length ? message : [first.slice(0, 200), '…', ...kept].join('; ');
}

/** A probe or a hook that runs a command quotes its output, which may hold anything that the container knows. */
export function withoutOutput(reason: string, message: string): string {
  if (reason.endsWith('Hook')) return 'The hook failed.';
  if (reason !== 'Unhealthy' && reason !== 'ProbeWarning') return message;
  const probe = /^\w+ probe \w+/.exec(message)?.[0] ?? 'A probe failed';
  const why = /statuscode: \d+|connection refused|context deadline exceeded|i\/o timeout|timed out/.exec(message)?.[0];
  return why ? `${probe}: ${why}` : `${probe}.`;
}
