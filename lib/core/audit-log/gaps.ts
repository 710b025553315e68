import { compareText, groupBy } from '@/lib/core/collections/lists';
import { listed } from '@/lib/core/text/words';
import { formatShortUtc, type Seconds } from '@/lib/core/time/time';
import type { ClusterMemory, TimeRange } from './cluster-memory';
import { DEPLOY, type DeployEvent, stepOfEvent } from './event';
import type { Coverage } from './reading';

/** A stretch in which deploys may have happened that we have no record of. */
export interface Gap {
  cluster: string;
  /** `dropped`: the cluster no longer held those lines when we looked. `unwatched`: we haven't looked since. */
  kind: 'dropped' | 'unwatched';
  /** Null when it concerns the whole cluster. */
  step: string | null;
  /** Null: for as far back as the cluster goes. */
  from: Seconds | null;
  to: Seconds;
}

/** After records were taken back: a stretch reaches only as far as those that are left. `events` are sorted. */
export function coverageLeft(coverage: readonly Coverage[], events: readonly DeployEvent[]): Coverage[] {
  const byStep = groupBy(events, stepOfEvent);
  return coverage.flatMap((span) => {
    const inside = byStep.get(span.step)?.filter(({ at }) => span.from <= at && at <= span.to) ?? [];
    const [first, last] = [inside[0], inside.at(-1)];
    return first && last ? [{ ...span, from: first.at, to: last.at }] : [];
  });
}

/** `now` is null while the cluster is being watched. */
export function gapsOf({ spec, coverage, watched, observedAt }: ClusterMemory, now: Seconds | null): Gap[] {
  const gaps: Gap[] = [];
  const wasWatched = ({ from, to }: TimeRange): boolean => watched.some((span) => span.from <= from && to <= span.to);
  for (const [step, spans] of groupBy(coverage, (span) => span.step)) {
    spans.sort((a, b) => a.from - b.from);
    spans.forEach(({ from: to, capped }, index) => {
      const from = spans[index - 1]?.to ?? null;
      if (from === null ? capped : !wasWatched({ from, to })) {
        gaps.push({ cluster: spec.id, kind: 'dropped', step, from, to });
      }
    });
  }
  if (now !== null && (observedAt === null || observedAt < now)) {
    gaps.push({ cluster: spec.id, kind: 'unwatched', step: null, from: observedAt, to: now });
  }
  return gaps.sort((a, b) => b.to - a.to || compareText(a.step ?? '', b.step ?? ''));
}

/** The gaps that concern a module and a stretch of time, where those are given. */
export function gapsWithin(
  gaps: Gap[],
  { module, from, to }: { module?: string; from?: Seconds; to?: Seconds },
): Gap[] {
  return gaps.filter(
    (gap) =>
      (!module || gap.step === null || gap.step === module) &&
      gap.to >= (from ?? -Infinity) &&
      (gap.from ?? -Infinity) <= (to ?? Infinity),
  );
}

/** Gaps of one cluster that overlap, told as one. */
export interface GapNote extends Pick<Gap, 'cluster' | 'kind' | 'from' | 'to'> {
  text: string;
}

function neverRead(clusters: string[]): string {
  const names = listed(clusters, 6);
  return `The audit ${clusters.length > 1 ? `logs of ${names} have` : `log of ${names} has`} never been read.`;
}

function gapText({ cluster, kind, from, to }: Omit<GapNote, 'text'>, steps: string[], now: Seconds): string {
  const time = (at: Seconds): string => formatShortUtc(at, now);
  if (kind === 'unwatched') {
    return from === null ? neverRead([cluster]) : `${cluster} hasn't been read since ${time(from)}.`;
  }
  const what = listed(
    steps.map((step) => (step === DEPLOY ? 'full deploys' : step)),
    3,
  );
  const when = from === null ? `before ${time(to)}` : `between ${time(from)} and ${time(to)}`;
  return `The history of ${what} on ${cluster} is incomplete ${when}: the cluster may have dropped records before we read them.`;
}

/** Newest first. */
export function gapNotes(gaps: Gap[], now: Seconds): GapNote[] {
  const notes: { span: Omit<GapNote, 'text'>; steps: string[] }[] = [];
  for (const alike of groupBy(gaps, ({ cluster, kind, from }) => `${kind} ${from === null} ${cluster}`).values()) {
    let open: (typeof notes)[number] | undefined;
    for (const { step, ...span } of alike.toSorted((a, b) => b.to - a.to)) {
      if (open && span.to >= (open.span.from ?? -Infinity)) {
        open.span.from = span.from === null ? null : Math.min(span.from, open.span.from ?? span.from);
      } else {
        notes.push((open = { span, steps: [] }));
      }
      if (step && !open.steps.includes(step)) open.steps.push(step);
    }
  }
  return notes.map(({ span, steps }) => ({ ...span, text: gapText(span, steps, now) })).sort((a, b) => b.to - a.to);
}

/** A sentence for each, but one for all the clusters that were never read. */
export function gapSentences(notes: readonly GapNote[], most = Infinity): string[] {
  const unread = notes.filter(({ kind, from }) => kind === 'unwatched' && from === null);
  const others = notes.filter((note) => !unread.includes(note)).map(({ text }) => text);
  const all = unread.length > 0 ? [neverRead(unread.map(({ cluster }) => cluster)), ...others] : others;
  return all.length > most ? [...all.slice(0, most), 'History has more gaps. Choose a cluster to see its own.'] : all;
}
