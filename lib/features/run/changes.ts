import type { RunScene, StorySection } from '@/lib/core/display/story';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';
import { shippedBy, shippedStep } from '@/lib/core/shipped/shipment';
import { shippedEntries, shippedSentence } from '@/lib/core/shipped/summary';

/** What the step that failed would have brought to its module. */
export function suspectsSection({ run, attempt, moment, repository }: RunScene): StorySection | null {
  if (attempt?.status !== 'failed') return null;
  const step = shippedStep(run.cluster, attempt, moment, repository);
  const { module, from, to, change, why } = step;
  const told = (...opening: RichText): StorySection => ({ title: 'Suspect commits', place: 'detail', opening });
  if (from === null) return told('There is no good version on record to compare with.');
  if (why) {
    const range = { code: `${shortCommit(from)}..${shortCommit(to)}` };
    return told("We can't list the commits in ", range, '. ', ...withCommands(why));
  }
  const since: RichText = ['the last good version, ', { commit: from }];
  const opening = isSameCommit(from, to)
    ? ['None: it is the same commit as ', ...since, '.']
    : change === 'changed'
      ? [`Those that change ${module} since `, ...since, ':']
      : ['No commit after ', ...since, `, changes ${module}.`];
  return { ...told(...opening), entries: shippedEntries([step]) };
}

/** What the steps that didn't fail changed. */
export function shippedSection({ run, moment, repository }: RunScene): StorySection | null {
  const steps = shippedBy(run, moment, repository).filter(({ status }) => status !== 'failed');
  if (!steps.length) return null;
  const subject =
    steps.length < run.attempts.length ? 'Its other steps' : run.status === 'running' ? 'So far it' : 'It';
  return {
    title: 'What it shipped',
    place: 'detail',
    opening: shippedSentence(steps, subject),
    entries: shippedEntries(steps),
  };
}
