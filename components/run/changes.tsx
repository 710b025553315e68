import type { ReactNode } from 'react';
import { Commit, ForgeLinks } from '@/components/ui/names';
import { Message } from '@/components/ui/phrase-text';
import { Section } from '@/components/ui/section';
import { isSameCommit, shortCommit } from '@/lib/domain/commit';
import { counted } from '@/lib/domain/words';
import type { RunView } from '@/lib/server/views/run-view';

/** The commits that this attempt brought to its module. */
export function Changes({
  view: { run, attempt, goodBefore, changes, moreChanges, repositoryNote },
}: {
  view: RunView;
}): ReactNode {
  if (!attempt || !goodBefore) return null;
  const failed = run.status === 'failed';
  const since = `the last good version, ${shortCommit(goodBefore.commit)}`;
  const elsewhere = failed ? ', so look for the cause outside the module' : '';
  const note = isSameCommit(goodBefore.commit, attempt.commit)
    ? `None: it is the same commit as ${since}${elsewhere}.`
    : changes
      ? `No commit after ${since}, changes ${attempt.module}.`
      : (repositoryNote ?? "The repository hasn't told which commits lie between the two.");
  return (
    <Section
      title={failed ? 'Suspect commits' : `New in ${attempt.module}`}
      aside={changes?.length ? `Those that change ${attempt.module} since ${since}` : null}
    >
      {!changes?.length && (
        <p className="text-sm text-muted">
          <Message text={note} />
        </p>
      )}
      <ul className="flex flex-col gap-1.5 text-sm empty:hidden">
        {changes?.map((info) => (
          <li key={info.sha} className="flex flex-wrap items-baseline justify-between gap-x-4">
            <span className="min-w-0 wrap-break-word">
              <Commit commit={info.sha} info={info} /> {info.subject}{' '}
              <span className="text-muted">· {info.author}</span>
            </span>
            <ForgeLinks info={info} />
          </li>
        ))}
        {moreChanges > 0 && <li className="text-muted">And {counted(moreChanges, 'older commit')}.</li>}
      </ul>
    </Section>
  );
}
