'use client';

import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { Section } from '@/components/ui/section';
import { Time } from '@/components/ui/time';
import { useView } from '@/lib/client/use-view';
import type { Live } from '@/lib/core/pages/live';
import { formatDuration, type Seconds } from '@/lib/core/time/time';
import type { Diagnosis } from '@/lib/core/workloads/diagnosis';
import type { RunDiagnosisData } from '@/lib/features/diagnosis/views';
import { BesideCommands } from './beside-commands';
import { CheckButton } from './check-button';
import { Findings } from './findings';
import { NextCommands } from './next-commands';
import { useCheck } from './use-check';
import { WhatNext } from './what-next';

function Seen({ diagnosis: { takenAt }, failedAt }: { diagnosis: Diagnosis; failedAt: Seconds | null }): ReactNode {
  if (takenAt === null) return null;
  const after =
    failedAt === null
      ? ''
      : takenAt > failedAt
        ? `, ${formatDuration(takenAt - failedAt)} after the failure`
        : ', as it failed';
  return (
    <>
      Seen at <Time at={takenAt} />
      {after}
    </>
  );
}

function Actions({ children }: { children: ReactNode }): ReactNode {
  return <div className="mt-3 flex flex-wrap items-center gap-x-3 gap-y-2 empty:hidden print:hidden">{children}</div>;
}

/** Why a run failed or hangs, and what to type next. What was seen then and what is there now never share a card. */
export function RunDiagnosis({ initial }: { initial: Live<RunDiagnosisData> }): ReactNode {
  const { step, failedAt, kept, check: offer, explanation, next, healthHref, commands } = useView(initial);
  const check = useCheck(offer, kept === null);
  // The page's own first look may be the very one that was then kept.
  const fresh = offer && (!kept || check.asked) ? check.diagnosis : null;
  if (!kept && !offer && explanation.length === 0) return <NextCommands commands={commands} />;

  const health = !offer && healthHref && (
    <Link href={healthHref} className="link text-sm">
      Is {step} healthy now?
    </Link>
  );
  return (
    <BesideCommands commands={[...((fresh ?? kept)?.commands ?? []), ...commands]}>
      {kept && (
        <Section
          title={kept.causes.length > 0 ? 'Likely cause' : 'In the cluster then'}
          aside={<Seen diagnosis={kept} failedAt={failedAt} />}
        >
          {/* Advice is given once, on the later look. */}
          <Findings diagnosis={fresh ? { ...kept, next: { advice: null, recipes: [] } } : kept} />
          <Actions>
            {offer && !fresh && <CheckButton check={check} label="Look at the cluster now" />}
            {health}
          </Actions>
        </Section>
      )}
      {offer && (fresh || !kept) && (
        <Section title="In the cluster now" aside={fresh && <Seen diagnosis={fresh} failedAt={failedAt} />}>
          {!kept && failedAt !== null && fresh?.takenAt && (
            <p className="mb-3 text-sm text-muted">
              Nothing is kept from when it failed. What is there now need not be the cause.
            </p>
          )}
          <div aria-live="polite">
            {fresh ? <Findings diagnosis={fresh} /> : !check.error && <p className="text-muted">Looking at {step}…</p>}
          </div>
          <Actions>{(fresh || check.error) && <CheckButton check={check} label="Look again" />}</Actions>
        </Section>
      )}
      {explanation.length > 0 && (
        <Section title="No diagnosis">
          <div className="flex flex-col gap-2 wrap-anywhere">
            {explanation.map((line) => (
              <p key={line}>{line}</p>
            ))}
            <WhatNext next={next} />
          </div>
          <Actions>{health}</Actions>
        </Section>
      )}
    </BesideCommands>
  );
}
