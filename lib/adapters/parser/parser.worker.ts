import { isUsageError } from '@/lib/core/errors/errors';
import { type Job, type Outcome, parse } from './jobs';

export default function outcomeOf(job: Job): Outcome {
  try {
    return { parsed: parse(job) };
  } catch (error) {
    if (isUsageError(error)) return { refusal: error.message };
    throw error;
  }
}
