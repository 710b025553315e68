import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { Seconds } from '@/lib/core/time/time';
import { SCOPE_TOLERANCE } from './attempts';
import type { Coverage, FinishTime, RunnerImage } from './reading';

export interface TimeRange {
  from: Seconds;
  to: Seconds;
}

/** All that the archive keeps of a cluster besides its events. */
export interface ClusterMemory {
  /** As last configured, so that a cluster that is dropped from the file keeps its environment and aliases. */
  spec: ClusterSpec;
  observedAt: Seconds | null;
  importedAt: Seconds | null;
  /** The configured modules over time, oldest first. */
  moduleLists: { since: Seconds; modules: string[] | null }[];
  coverage: Coverage[];
  /** When a watch was open, so that no event could be missed. */
  watched: TimeRange[];
  runnerImages: RunnerImage[];
  /** One for each step, where the cluster was read live. */
  finishTimes?: FinishTime[];
  /** Records that couldn't be read at the last look. */
  problems: string[];
}

/** What two processes have seen of one cluster. The later look wins where only one can; the spec is ours. */
export function joinMemories(ours: ClusterMemory, theirs: ClusterMemory): ClusterMemory {
  const later = (theirs.observedAt ?? -1) > (ours.observedAt ?? -1) ? theirs : ours;
  const moduleLists = [...theirs.moduleLists, ...ours.moduleLists]
    .sort((a, b) => a.since - b.since)
    .filter(({ since }, index, all) => since !== all[index + 1]?.since)
    .filter(({ modules }, index, all) => JSON.stringify(modules) !== JSON.stringify(all[index - 1]?.modules));
  return {
    ...later,
    spec: ours.spec,
    moduleLists,
    coverage: theirs.coverage.reduce(withCoverage, ours.coverage),
    watched: joinRanges([...ours.watched, ...theirs.watched]),
  };
}

function joinRanges(spans: TimeRange[]): TimeRange[] {
  const joined: TimeRange[] = [];
  for (const { from, to } of spans.sort((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else joined.push({ from, to });
  }
  return joined;
}

/** Adds what one read showed. Reads that overlap join up; the two scopes of a deploy lie seconds apart. */
export function withCoverage(known: readonly Coverage[], read: Coverage): Coverage[] {
  const touches = ({ step, from, to }: Coverage): boolean =>
    step === read.step && from <= read.to + SCOPE_TOLERANCE && read.from <= to + SCOPE_TOLERANCE;
  const joined = [read, ...known.filter(touches)];
  const from = Math.min(...joined.map((span) => span.from));
  const to = Math.max(...joined.map((span) => span.to));
  const capped = joined.every((span) => span.capped || span.from > from + SCOPE_TOLERANCE);
  return [...known.filter((span) => !touches(span)), { step: read.step, from, to, capped }];
}
