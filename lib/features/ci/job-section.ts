import type { CiCheck, DeployJob } from '@/lib/core/audit-log/deploy-job';
import { hasEnded, hasFailed, latestChecks } from '@/lib/core/ci/outcomes';
import { checkWord, heldBackSentence } from '@/lib/core/ci/run-words';
import type { RunContext } from '@/lib/core/display/run-context';
import { type Item, list, section, type Section } from '@/lib/core/document/document';
import { withQuery } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';

function checkEntry(check: CiCheck, { checks }: DeployJob): Item {
  const { name, conclusion, status, url, failedTests = [], moreFailedTests } = check;
  const tries = checks.filter((other) => other.name === name).length;
  const open = hasEnded(check) || check.lost ? 'abandoned' : status === 'in_progress' ? 'running' : 'waiting';
  const shown = conclusion === 'success' ? 'completed' : hasFailed(check) ? 'failed' : open;
  return {
    name: { href: url, label: name },
    text: [{ status: shown, words: checkWord(check) }, ...(tries > 1 ? [{ muted: ` on try ${tries}` }] : [])],
    note: listed([...failedTests, ...(moreFailedTests ? [`${moreFailedTests} more`] : [])]) || undefined,
  };
}

/** Who began and approved a run's job, and how its checks went. */
export function jobSection({ run: { ci, status } }: RunContext): Section | null {
  if (!ci) return null;
  const { actor, attempt, approvedBy, rejectedBy, preflightSkipped, workflow, url } = ci;
  const checks = latestChecks(ci);
  const heldBack = heldBackSentence(ci);
  const entries: (Item | false)[] = [
    {
      name: attempt > 1 ? 'Re-run by' : 'Begun by',
      text: [{ href: withQuery('/timeline', { user: actor }), label: actor }],
      note: attempt > 1 ? `Attempt ${attempt} of ${workflow}` : workflow,
    },
    approvedBy.length > 0 && { name: 'Approved by', text: [listed(approvedBy)] },
    rejectedBy.length > 0 && { name: 'Rejected by', text: [listed(rejectedBy)] },
    preflightSkipped && { name: 'Pre-flight', text: [{ strong: 'Lint and Test were skipped' }] },
    ...checks.map((check) => checkEntry(check, ci)),
    status === 'completed' && !checks.length && { name: 'Tests', text: ['None has run after it'] },
    heldBack !== null && { name: 'Rollout', text: [heldBack] },
    ci.log?.staleListeners === true && {
      name: 'Warning',
      text: ["When it ended, the listeners weren't using the new controller image."],
    },
  ];
  const aside = [{ href: url, label: 'Open job' }];
  return section({ title: 'Its CI job', aside, alarming: checks.some(hasFailed), width: 'narrow' }, list(entries));
}
