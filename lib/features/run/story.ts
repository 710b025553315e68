import { gapNotes, gapsWithin } from '@/lib/core/audit-log/gaps';
import { type Run, stepOf, subjectOf } from '@/lib/core/audit-log/run';
import type { StepStatus } from '@/lib/core/display/status-words';
import { inReadingOrder, type RunScene, type SectionWriter, type StorySection } from '@/lib/core/display/story';
import type { LinkSpan, RichText } from '@/lib/core/document/rich-text';
import { isDated } from '@/lib/core/fleet/cluster';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isOverdue } from '@/lib/core/fleet/overdue';
import { withQuery } from '@/lib/core/pages/links';
import { formatUtc, isoTime } from '@/lib/core/time/time';
import { shippedSection, suspectsSection } from './changes';
import { elsewhereSection } from './elsewhere';
import { factsSection } from './facts';
import { runHeading, runSummary } from './heading';
import { outcomeSection } from './outcome';
import { type Waterfall, waterfallOf } from './waterfall';

const OWN_SECTIONS: SectionWriter[] = [outcomeSection, factsSection, elsewhereSection, suspectsSection, shippedSection];

/** All that the page and its exports tell of a run. */
export interface RunStory {
  title: string;
  status: StepStatus;
  heading: string;
  summary: RichText;
  /** Why this may not be the whole story. */
  caveats: string[];
  /** With nothing wrong, the steps matter more than the commands. */
  calm: boolean;
  sections: StorySection[];
  waterfall: Waterfall;
  detours: LinkSpan[];
}

function caveatsOf(run: Run, moment: FleetMoment): string[] {
  const cluster = moment.state(run.cluster);
  const during = { from: run.startedAt + 1, to: run.lastActivityAt };
  const dropped = moment.gaps({ cluster: run.cluster }).filter(({ kind }) => kind === 'dropped');
  const missing = gapsWithin(dropped, during).filter(({ step }) => !run.attempts.some((a) => a.module === step));
  const unseen = cluster && cluster.observedAt !== null && run.status !== 'completed' && isDated(cluster, moment);
  return [
    ...(unseen
      ? [`${run.cluster} was last read at ${formatUtc(cluster.observedAt ?? 0)}. More may have happened since.`]
      : []),
    ...(run.kind === 'deploy' ? gapNotes(missing, moment.asOf).map(({ text }) => text) : []),
  ];
}

/** `writers` are other features' sections. */
export function storyOf(scene: RunScene, writers: readonly SectionWriter[]): RunStory {
  const { run, attempt, history, moment } = scene;
  const { cluster, status } = run;
  const overdue = isOverdue(attempt, history);
  const at = isoTime(run.lastActivityAt);
  return {
    title: `${status === 'failed' ? stepOf(run) : subjectOf(run)} ${status} on ${cluster}, ${formatUtc(run.startedAt)}`,
    status: overdue ? 'overdue' : status,
    heading: runHeading(run, overdue),
    summary: runSummary(run, history, moment),
    caveats: caveatsOf(run, moment),
    calm: status === 'completed' || (status === 'running' && !overdue),
    sections: inReadingOrder([...OWN_SECTIONS, ...writers].flatMap((write) => write(scene) ?? [])),
    waterfall: waterfallOf(scene),
    detours: [
      { label: 'What changed before?', href: withQuery('/changes', { at }) },
      { label: 'The fleet then', href: withQuery('/', { at }) },
      ...(status === 'failed' ? [{ label: 'Incident report', href: withQuery('/incident', { cluster, to: at }) }] : []),
      { label: 'Other runs here', href: withQuery('/timeline', { cluster, module: attempt?.module }) },
    ],
  };
}
