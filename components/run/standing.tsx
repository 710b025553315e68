import type { ReactNode } from 'react';
import { Facts } from '@/components/ui/facts';
import { Link } from '@/components/ui/link';
import { Commit } from '@/components/ui/names';
import { PhraseText } from '@/components/ui/phrase-text';
import { Section } from '@/components/ui/section';
import { Time, TimeAndAge } from '@/components/ui/time';
import { isSameCommit } from '@/lib/domain/commit';
import { clusterPath, runPath } from '@/lib/domain/links';
import { timeOf, type Attempt } from '@/lib/domain/run';
import { aftermathOf } from '@/lib/domain/run-outcome';
import { SEQUEL_WORDS } from '@/lib/domain/short-words';
import { listed, spelled } from '@/lib/domain/words';
import type { RunView } from '@/lib/server/views/run-view';

function Outcome({ view: { run, sequel, asOf } }: { view: RunView }): ReactNode {
  if (sequel && 'runId' in sequel) {
    return (
      <>
        <strong className="font-semibold">
          It {sequel.kind === 'failed-again' ? '' : 'was '}
          {SEQUEL_WORDS[sequel.kind]}
        </strong>{' '}
        at <Time at={sequel.at} now={asOf} />, in{' '}
        <Link href={runPath(sequel.runId)} className="name">
          a later run
        </Link>
        .
      </>
    );
  }
  return <PhraseText phrase={aftermathOf(run, sequel)} />;
}

function Version({ attempt, view }: { attempt: Attempt | null; view: RunView }): ReactNode {
  if (!attempt) return 'None on record';
  const info = view.commits[attempt.commit];
  return (
    <>
      <Commit commit={attempt.commit} info={info} />{' '}
      <Link href={runPath(attempt.runId)} className="hover:underline">
        <TimeAndAge at={timeOf(attempt)} now={view.asOf} />
      </Link>
      {info && <div className="line-clamp-2 text-muted">{info.subject}</div>}
    </>
  );
}

/** What the run left behind. */
export function Standing({ view }: { view: RunView }): ReactNode {
  const { run, attempt, goodBefore, goodNow, steps, sequel } = view;
  const modulesThat = (...statuses: string[]): string[] =>
    steps.filter(({ status }) => statuses.includes(status)).map(({ module }) => module);
  const [done, untouched] = [modulesThat('completed'), modulesThat('waiting', 'not-reached')];
  const moved = steps.filter((step) => step.attempt && !isSameCommit(step.before?.commit ?? '', step.attempt.commit));
  const superseded = goodNow !== null && goodNow !== goodBefore && goodNow.runId !== goodBefore?.runId;
  const names = done.length > 3 ? spelled(done.length, 'step') : listed(done);
  const completed = done.length ? (
    <>
      {names}, at <Commit commit={run.commit} copy={false} />
    </>
  ) : (
    'No step'
  );
  const aside = (
    <Link href={clusterPath(run.cluster)} className="link print:hidden">
      Open cluster
    </Link>
  );
  return (
    <Section title="What runs there" aside={aside} className={sequel?.kind === 'open' ? 'card-failed' : undefined}>
      <p className="mb-2.5 text-sm">
        <Outcome view={view} />
      </p>
      <Facts
        facts={[
          [superseded ? 'Good before' : 'Last good', attempt && <Version attempt={goodBefore} view={view} />],
          ['Good now', superseded && <Version attempt={goodNow} view={view} />],
          ['Completed', run.kind === 'deploy' && completed],
          ['New commit', !attempt && moved.length > 0 && `for ${spelled(moved.length, 'module')}`],
          [run.status === 'running' ? 'To come' : 'Never reached', listed(untouched, 6)],
        ]}
      />
    </Section>
  );
}
