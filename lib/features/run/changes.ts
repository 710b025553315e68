import type { RunContext } from '@/lib/core/display/run-context';
import { list, paragraph, section, type Section } from '@/lib/core/document/document';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import { shippedBy, shippedStep } from '@/lib/core/shipped/shipment';
import { shippedItems, shippedSentence } from '@/lib/core/shipped/summary';

/** More than these are folded. */
const MOST_OPEN = 3;

/** What the step that failed would have brought to its module. */
export function suspectsSection({ run, attempt, moment, repository }: RunContext): Section | null {
  if (attempt?.status !== 'failed') return null;
  const step = shippedStep(run.cluster, attempt, moment, repository);
  const { module, from, to, change, why } = step;
  if (from === null) return null;
  const title = 'Suspect commits';
  if (why) {
    const range = { code: `${shortCommit(from)}..${shortCommit(to)}` };
    return section({ title, folded: true, aside: ["We can't list those in ", range] }, paragraph(withCommands(why)));
  }
  const since: RichText = ['the last good version, ', { commit: from }];
  const opening = isSameCommit(from, to)
    ? ['None: it is the same commit as ', ...since, '.']
    : change === 'changed'
      ? [`Those that change ${module} since `, ...since, ':']
      : ['No commit after ', ...since, `, changes ${module}.`];
  const items = shippedItems([step], repository);
  return section({ title, folded: items.length > MOST_OPEN }, paragraph(opening), list(items));
}

/** What the steps that didn't fail changed. */
export function shippedSection({ run, moment, repository }: RunContext): Section | null {
  const steps = shippedBy(run, moment, repository).filter(({ status }) => status !== 'failed');
  if (!steps.length) return null;
  const subject =
    steps.length < run.attempts.length ? 'Its other steps' : run.status === 'running' ? 'So far it' : 'It';
  return section('What it shipped', paragraph(shippedSentence(steps, subject)), list(shippedItems(steps, repository)));
}
