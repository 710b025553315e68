import { FRESH_FOR } from '@/lib/core/fleet/cluster';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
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
