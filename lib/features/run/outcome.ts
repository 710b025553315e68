import { goodBefore, type Step, stepsOf } from '@/lib/core/audit-log/progress';
import { type Attempt, attemptInQuestion, type Run, timeOf } from '@/lib/core/audit-log/run';
import type { RunContext } from '@/lib/core/display/run-context';
import { type Item, list, paragraph, section, type Section } from '@/lib/core/document/document';
import type { RichText } from '@/lib/core/document/rich-text';
import { type FollowUp, followUpOf, followUpWords } from '@/lib/core/fleet/follow-up';
import { isSameCommit } from '@/lib/core/git/commit';
import { clusterPath, runPath } from '@/lib/core/pages/links';
import { listed, spelled } from '@/lib/core/text/words';

function aftermathOf(run: Run, followUp: FollowUp | null): RichText {
  const module = attemptInQuestion(run)?.module ?? 'the next step';
  if (run.extent === 'nothing')
    return [`This job ${run.status === 'failed' ? 'touched nothing there' : 'has touched nothing there so far'}.`];
  if (run.extent === 'unconfirmed')
    return ["The cluster's word comes first, so this job changes no version there and closes no failure."];
  if (followUp && 'runId' in followUp) {
    const strong = `It ${followUp.kind === 'failed-again' ? '' : 'was '}${followUpWords(followUp)}`;
    const later = { href: runPath(followUp.runId), label: 'a later run' };
    return [{ strong }, ' in ', later, ' of ', { commit: followUp.commit }, ', at ', { time: followUp.at }, '.'];
  }
  if (followUp?.kind === 'removed') return [`${module} is no longer configured there, so this failure is closed.`];
  if (run.status === 'completed') return ["It completed, which doesn't prove it healthy."];
  if (run.status === 'running') return ['Until a step finishes, its old and new versions may both be in place.'];
  const rest = run.ci?.log?.completedAt
    ? 'Every module is at this commit, but nodes may not have been tainted.'
    : `Nothing rolls back, so ${run.extent ? 'any module' : module} may be partly applied.`;
  if (followUp?.kind !== 'open') return [rest];
  if (!followUp.retry) return [{ strong: 'This failure is still open.' }, ` ${rest}`];
  const { id, user, startedAt } = followUp.retry;
  const retry = { href: runPath(id), label: 'a later run' };
  return [{ strong: `${user} is retrying it` }, ' in ', retry, ', since ', { time: startedAt }, `. ${rest}`];
}

/** What the run left behind. */
export function outcomeSection({ run, attempt, history, moment, repository }: RunContext): Section {
  const followUp = followUpOf(run, moment);
  const [before, now] = attempt ? [goodBefore(history, attempt), history.good(attempt.module)] : [null, null];
  const superseded = now !== null && now.runId !== before?.runId;
  const version = (name: string, good: Attempt | null): Item => {
    if (!good) return { name, text: ['None on record'] };
    const info = repository.describe(good.commit);
    const when = { time: timeOf(good), href: runPath(good.runId) };
    return { name, text: [{ commit: good.commit, info }, ' ', when] };
  };
  const steps = stepsOf(run, moment.modules(run.cluster));
  const modulesThat = (...statuses: Step['status'][]): string[] =>
    steps.filter(({ status }) => statuses.includes(status)).map(({ module }) => module);
  const [done, untouched] = [modulesThat('completed'), modulesThat('waiting', 'not-reached')];
  const names = done.length > 3 ? spelled(done.length, 'step') : listed(done);
  const moved = run.attempts.filter((step) => !isSameCommit(goodBefore(history, step)?.commit ?? '', step.commit));
  const entries: (Item | false | null)[] = [
    attempt && version(superseded ? 'Good before' : 'Last good', before),
    superseded && version('Good now', now),
    run.kind === 'deploy' && done.length > 0 && { name: 'Completed', text: [`${names}, at `, { commit: run.commit }] },
    !attempt && moved.length > 0 && { name: 'New commit', text: [`for ${spelled(moved.length, 'module')}`] },
    untouched.length > 0 && {
      name: run.status === 'running' ? 'To come' : 'Never reached',
      text: [listed(untouched, 3)],
    },
  ];
  const aside = [{ href: clusterPath(run.cluster), label: 'Open cluster' }];
  return section(
    { title: 'What runs there', aside, alarming: followUp?.kind === 'open', width: 'narrow' },
    paragraph(aftermathOf(run, followUp)),
    list(entries),
  );
}
