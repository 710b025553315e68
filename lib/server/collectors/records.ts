import type { Archive } from '@/lib/adapters/archive/archive';
import type { Seconds } from '@/lib/core/time/time';
import type { SourceNeeds } from '@/lib/server/sources';
import { Collector } from './collector';

/** The archive, and a collector that has loaded it. */
export interface Records {
  archive: Archive | null;
  collector: Collector;
}

const wallClock = (): Seconds => Math.floor(Date.now() / 1000);

/** With no folder there is no archive. SQLite is loaded only by the commands that use it. */
export async function openRecords({ now, onChange }: SourceNeeds, dataDir: string | undefined): Promise<Records> {
  const archive = dataDir === undefined ? null : (await import('@/lib/adapters/archive/archive')).openArchive(dataDir);
  return { archive, collector: new Collector({ archive, now, wallClock, onChange }) };
}

/** Before the configuration is known to be good, and so only where opening changes nothing. */
export async function openRecordsEarly(needs: SourceNeeds): Promise<Records | null> {
  const { data, demo } = needs.flags;
  if (demo || data === undefined) return null;
  const { archiveFileIn, isUpToDate } = await import('@/lib/adapters/archive/archive-file');
  return isUpToDate(archiveFileIn(data)) ? openRecords(needs, data) : null;
}
