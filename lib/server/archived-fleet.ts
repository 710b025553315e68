import { existsSync } from 'node:fs';
import { openArchive } from '@/lib/adapters/archive/archive';
import { archiveFileIn } from '@/lib/adapters/archive/archive-file';
import { onlyDataDir } from '@/lib/adapters/archive/fleet-folder';
import { archivedJobs } from '@/lib/adapters/github/run-store';
import { CI_OFF } from '@/lib/core/ci/job-source';
import { withoutRetracted } from '@/lib/core/ci/retracted-jobs';
import { isRequestError, UsageError } from '@/lib/core/errors/errors';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { ArchivedFleet } from '@/lib/features/retraction/cli';
import { Collector } from './collectors/collector';
import { settingsSchema } from './config/settings';
import type { SourceFlags } from './flags';

/** Runs a command on the archive in `--data`, or else that of `serve`. No source is read. */
export function withArchivedFleet<Result>(flags: SourceFlags, command: (fleet: ArchivedFleet) => Result): Result {
  const dir = flags.data ?? onlyDataDir();
  if (!existsSync(archiveFileIn(dir))) {
    throw new UsageError(`There is no archive at ${archiveFileIn(dir)}. Give --data the folder that the server uses.`);
  }
  const archive = openArchive(dir);
  try {
    const now = Math.floor(Date.now() / 1000);
    const collector = new Collector({ archive, now: () => now, onChange: () => {} });
    collector.configure([], { keepUnread: true });
    const { staleAfter } = settingsSchema.parse({});
    const { jobs, readTimes } = archivedJobs(archive.evidence.bind(archive));
    const readAt = [...readTimes.values()].reduce((a, b) => Math.max(a, b), 0);
    const taken = { retractedJobs: collector.revisions.retractedJobs };
    const ci = withoutRetracted({ ...CI_OFF, jobs, status: { ...CI_OFF.status, state: 'live', readAt } }, taken);
    return command({
      archive,
      now,
      moment: () =>
        new FleetMoment({ asOf: now, past: false, clusters: collector.clusters, staleAfter, repo: null, ci }),
      readTimeOf: ({ runId }) => readTimes.get(runId) ?? null,
      leaveOutJobs: (ids) => (taken.retractedJobs = new Set([...taken.retractedJobs, ...ids])),
      eventsFrom: (name) => collector.recordsOf(name)?.events ?? [],
      leaveOut: (name, events) => collector.recordsOf(name)?.leaveOut(events),
    });
  } catch (error) {
    throw isRequestError(error) ? new UsageError(error.message) : error;
  } finally {
    archive.close();
  }
}
