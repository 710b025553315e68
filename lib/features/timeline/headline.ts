import { type Run, RUN_STATUSES } from '@/lib/core/audit-log/run';
import { EXCEPTION_WORDS, type ExceptionFilter } from '@/lib/core/exceptions/exception-kinds';
import { capitalized, counted, listed, numberWord, spelled } from '@/lib/core/text/words';
import type { TimelineQuery } from './query';
import type { Audit, SelectedRuns } from './select-runs';

function outcomesHeading(runs: Run[], which: string | null): string {
  if (!runs.length) return 'No run is on record here.';
  const [only, another] = new Set(runs.map(({ status }) => status));
  const outcomes = RUN_STATUSES.filter((status) => status !== 'completed').flatMap((status) => {
    const { length } = runs.filter((run) => run.status === status);
    return length ? `${numberWord(length)} ${status}` : [];
  });
  const subject = which ? `${which} ${counted(runs.length, 'run')}` : capitalized(spelled(runs.length, 'run'));
  return `${subject}: ${another ? listed(outcomes) : `${runs.length > 1 ? 'all ' : ''}${only}`}.`;
}

function auditHeading(
  found: number,
  { examined, notChecked, pending }: Audit,
  wanted: ExceptionFilter,
  partial: boolean,
): string {
  if (pending) return 'Checking the prod deploys against the repository…';
  if (!examined) return 'No prod deploy is on record here.';
  const among = `${partial ? 'these ' : ''}${spelled(examined, 'prod deploy')}`;
  const what = wanted !== 'any' ? `marked "${EXCEPTION_WORDS[wanted]}"` : found > 1 ? 'exceptions' : 'an exception';
  if (found) return `${capitalized(numberWord(found))} of ${among} ${found > 1 ? 'are' : 'is'} ${what}.`;
  return `None of ${among} is ${notChecked.length ? 'known to be ' : ''}${what}.`;
}

export function timelineHeading({ runs, next, audit }: SelectedRuns, { cursor, exception }: TimelineQuery): string {
  const which = cursor ? 'These' : next && 'The newest';
  return audit && exception
    ? auditHeading(runs.length, audit, exception, which !== null)
    : outcomesHeading(runs, which);
}
