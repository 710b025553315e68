import { deployerOf } from '@/lib/core/audit-log/run';
import { ciNote } from '@/lib/core/display/ci-note';
import { commitEntry, type RunScene, type StorySection } from '@/lib/core/display/story';
import type { RichText } from '@/lib/core/document/rich-text';
import { clusterPath, modulePath, withQuery } from '@/lib/core/pages/links';
import { formatDuration } from '@/lib/core/time/time';

/** What was run, by whom, and when. */
export function factsSection({ run, attempt, moment, repository }: RunScene): StorySection {
  const { cluster, startedAt, finishedAt } = run;
  const user = deployerOf(run);
  const { commit, branch } = attempt ?? run;
  const what =
    run.kind === 'deploy' || !attempt ? 'A full deploy' : { href: modulePath(attempt.module), label: attempt.module };
  // A detached HEAD says nothing of CI: people roll back from one too.
  const from = branch === 'detached' ? 'a detached HEAD' : `the branch ${branch}`;
  const ended: RichText =
    finishedAt === null
      ? ['No finish was recorded.']
      : [{ time: finishedAt, whole: true }, { muted: ` · after ${formatDuration(finishedAt - startedAt)}` }];
  return {
    title: 'The run',
    place: 'card',
    entries: [
      {
        name: 'What',
        text: [what, ' to ', { href: clusterPath(cluster), label: cluster }],
        note: run.inferred ? 'Inferred from its steps: its own start was not recorded.' : null,
      },
      { name: 'Commit', ...commitEntry(commit, repository.describe(commit)) },
      {
        name: 'By',
        text: [{ href: withQuery('/timeline', { user }), label: user }, { muted: `, from ${from}` }],
        note: run.ci ? null : ciNote(moment, run.status === 'failed' ? 'failure' : 'run', startedAt),
      },
      { name: 'Began', text: [{ time: startedAt, whole: true }] },
      ...(run.status === 'running' ? [] : [{ name: 'Ended', text: ended }]),
    ],
  };
}
