import { FRESH_FOR, isSeen } from '@/lib/core/catalogue/cluster';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { listed } from '@/lib/core/text/words';
import { formatShortUtc } from '@/lib/core/time/time';

/** What a page would gain from GitHub. */
const GAINS = {
  fleet: 'approvals, tests, drains and failures that leave no record are not shown',
  runs: 'CI deploys show as “runner”, and jobs that left no record are missing',
  run: "if CI ran this, we can't say who began it or how its tests went",
  failure: "if CI ran this, we can't say who began it or why it failed",
};

/** One line, where GitHub can't tell a page about `time`. The fix of a fault stands among the warnings. */
export function ciNote({ ci, asOf }: FleetMoment, page: keyof typeof GAINS, time = asOf): string | null {
  const { state } = ci.status;
  if (state === 'off') return `GitHub isn't read, so ${GAINS[page]}. Start with --github to add it.`;
  if (ci.readAt === null) return `GitHub hasn't been read yet, so ${GAINS[page]}.`;
  if (ci.wasRead(time)) return null;
  if (time < (ci.status.readAt ?? 0)) return `GitHub hasn't been read for that time, so ${GAINS[page]}.`;
  const isCurrent = state === 'live' && asOf - ci.readAt <= FRESH_FOR;
  return isCurrent ? null : `CI is shown as it was at ${formatShortUtc(ci.readAt, asOf)}, when GitHub was last read.`;
}

/** One line, where a cell with no word on its health may be broken all the same. A lost cluster says so itself. */
export function liveNote(clusters: readonly ClusterState[], moment: FleetMoment): string | null {
  const shown = clusters.filter((cluster) => isSeen(cluster, moment));
  const unread = shown.flatMap(({ id }) => {
    const liveSummary = moment.liveSummary(id);
    return liveSummary?.notChecked === null
      ? []
      : [{ id, why: liveSummary?.notChecked, partly: !!liveSummary?.health.length }];
  });
  if (unread.length === 0) return null;
  const where =
    unread.length === shown.length
      ? ''
      : ` on ${listed(
          unread.map(({ id }) => id),
          3,
        )}`;
  const verb = `${moment.past ? "weren't" : "aren't"}${unread.some(({ partly }) => partly) ? ' fully' : ''}`;
  const [why, another] = new Set(unread.flatMap(({ why }) => why ?? []));
  const reason = why && (another ? "Each cluster's page says why." : why);
  return `Health and changes by hand ${verb} checked${where}.${reason ? ` ${reason}` : ''}`;
}
