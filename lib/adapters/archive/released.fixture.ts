import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import type { DeployEvent } from '@/lib/core/audit-log/event';
import { archiveFileIn } from './archive-file';
import { Database } from './database';
import { EventCodec } from './event-codec';

/** A folder with the archive that a release wrote. `change` edits it in that format. */
export function releasedArchive(version: string, change?: (database: Database) => void): string {
  const dir = scratchFolder();
  const kept = new URL(`../../../e2e/release/${version}/archive.sqlite.gz`, import.meta.url);
  writeFileSync(archiveFileIn(dir), gunzipSync(readFileSync(kept)));
  if (!change) return dir;
  const database = new Database(archiveFileIn(dir));
  change(database);
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  database.close();
  return dir;
}

/** An archive of 0.1.0 that holds only these events and this memory of one cluster, and remembers the `others`. */
export function firstReleaseHolding(events: DeployEvent[], memory, ...others): string {
  return releasedArchive('0.1.0', (database) => {
    const codec = new EventCodec(database);
    database.exec('DELETE FROM events; DELETE FROM clusters; DELETE FROM outbox; DELETE FROM alert_memory');
    for (const one of [memory, ...others])
      database.run('INSERT INTO clusters VALUES (?, ?)', one.spec.id, JSON.stringify(one));
    database.run(
      'INSERT INTO events SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)',
      ...[codec.idOf(memory.spec.id), codec.encode(events)],
    );
  });
}
