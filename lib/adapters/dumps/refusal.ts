import { DUMP_COMMAND } from '@/lib/core/audit-log/source';
import { UsageError } from '@/lib/core/errors/errors';

/** `cause` completes the sentence "The dump …". It never quotes the text, which may be a credential by mistake. */
export function refusal(cause: string): UsageError {
  return new UsageError(`The dump ${cause}. Use the whole output of: ${DUMP_COMMAND}`);
}
