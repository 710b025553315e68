import { auditOf } from '@/lib/core/audit/exceptions';
import type { Run } from '@/lib/core/audit-log/run';
import { foldAlike } from '@/lib/core/collections/fold-alike';
import { type Group, groupBy } from '@/lib/core/collections/sorted';
import { topByRank } from '@/lib/core/collections/top-by-rank';
import { runRow, type RunRow } from '@/lib/core/display/run-row';
import { fieldOf, type StoryField, type StoryTable } from '@/lib/core/display/story-table';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { shortCommit } from '@/lib/core/git/commit';
import { withQuery } from '@/lib/core/pages/links';
import { runFields } from '@/lib/core/report/page-tables';
import { shippedBy } from '@/lib/core/shipped/shipment';
import { shippedCommits } from '@/lib/core/shipped/summary';
import { counted, listed } from '@/lib/core/text/words';
import { isoTime } from '@/lib/core/time/time';
import type { IncidentWindow } from './window';

type Listed = RunRow & { remarks: string[] };

/** Of too many, in their own order: those that didn't complete, and then the last. */
export function mostTelling<Item>(items: Item[], most: number, runOf: (item: Item) => Pick<Run, 'status'>): Item[] {
  return topByRank(items.toReversed(), most, (item) => Number(runOf(item).status === 'completed')).toReversed();
}

function sameness({ status, subject, detail, user, commit, shipped, remarks }: Listed): string | null {
  return status === 'completed' ? JSON.stringify([subject, detail, user, commit, shipped, remarks]) : null;
}

function rolloutFields(rollout: Group<Listed>, { scope }: IncidentWindow): StoryField[] {
  const [first, last = first] = [rollout[0], rollout.at(-1)];
  const clusters = [...new Set(rollout.map(({ cluster }) => cluster))];
  const href = withQuery('/timeline', {
    ...scope,
    commit: shortCommit(first.commit),
    from: isoTime(first.startedAt),
    to: isoTime(last.startedAt),
  });
  return [
    fieldOf([{ time: first.startedAt, whole: true }], ['the last at ', { time: last.startedAt }]),
    fieldOf(
      [{ href, label: first.subject }, `, ${counted(rollout.length, 'time')}`],
      `on ${listed(clusters, 3)}`,
      first.detail,
    ),
    fieldOf([{ status: first.status }]),
    ...runFields(first).slice(3),
  ];
}

/** Oldest first. A rollout that did the same on many clusters is one row. */
export function deployedRows(
  runs: Run[],
  window: IncidentWindow,
  { repository }: FleetNeeds,
  most: number,
): { rows: StoryTable['rows']; isCut: boolean } {
  const { moment } = window;
  const listedRuns = runs.map((run) => ({
    ...runRow(run, moment, repository),
    remarks: auditOf(run, moment, repository).exceptions.map(({ text }) => text),
  }));
  const groups = foldAlike(listedRuns, sameness);
  const rows = mostTelling(groups, most, ([first]) => first).map((group) =>
    group.length > 1 ? rolloutFields(group, window) : runFields(group[0]),
  );
  return { rows, isCut: groups.length > most };
}

/** Each commit once, with where it went. */
export function shippedRows(runs: Run[], { moment }: IncidentWindow, { repository }: FleetNeeds): StoryTable['rows'] {
  const all = runs.flatMap((run) => {
    const steps = shippedBy(run, moment, repository);
    const isDone = (module: string): boolean =>
      steps.some((step) => step.module === module && step.status === 'completed');
    return shippedCommits(steps).map((shipped) => ({
      ...shipped,
      cluster: run.cluster,
      done: shipped.modules.every(isDone),
    }));
  });
  return [...groupBy(all, ({ info, undone }) => `${info.sha} ${undone}`).values()].map((alike) => {
    const [{ info, undone }] = alike;
    const where = (done: boolean): string[] => [
      ...new Set(alike.filter((one) => one.done === done).map(({ cluster }) => cluster)),
    ];
    const tried = where(false).filter((cluster) => !where(true).includes(cluster));
    return [
      fieldOf(
        [...(undone ? [{ strong: 'Undid' }, ' '] : []), { commit: info.sha, info }, ` ${info.subject}`],
        `by ${info.author}`,
      ),
      fieldOf(listed([...new Set(alike.flatMap(({ modules }) => modules))], 4)),
      fieldOf(listed(where(true), 4), tried.length > 0 && `not completed on ${listed(tried, 4)}`),
    ];
  });
}
