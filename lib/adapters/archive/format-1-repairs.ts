// Release 0.1.0 stored some records that we refuse or date otherwise today. They may also be in a format 2 archive.
import { checkStoredClocks } from '@/lib/core/audit-log/clock-check';
import type { ClusterMemory } from '@/lib/core/audit-log/cluster-memory';
import { BASE, type DeployEvent, isFullDeploy, isUsableName, moduleOf } from '@/lib/core/audit-log/event';
import { UNKNOWN_SOURCE } from '@/lib/core/audit-log/provenance';
import { wellFormed } from '@/lib/core/text/outside-text';
import { ClusterTable } from './cluster-table';
import type { Database } from './database';
import { EventCodec } from './event-codec';
import { EventTable } from './event-table';

const namesOf = ({ spec }: ClusterMemory): string[] => [spec.id, ...spec.aliases];

export function repairFormat1Records(database: Database): void {
  const table = new EventTable(database, new EventCodec(database));
  const memories = new ClusterTable(database).all();
  const names = new Set(memories.flatMap(([, memory]) => namesOf(memory)));
  for (const [id, memory] of memories) {
    const ofCluster = 'FROM events WHERE source = (SELECT id FROM terms WHERE json = ?)';
    const query = `SELECT max(read_at) AS lastReadAt, count(*) - count(read_at) AS undated ${ofCluster}`;
    const reads = database.get<{ lastReadAt: number | null; undated: number }>(query, JSON.stringify(id));
    if (!reads?.undated) continue;
    const events = table.of(id);

    // No clock was checked then, and all that we know is when the cluster was last seen.
    const checked = checkStoredClocks(events, Math.max(memory.observedAt ?? Infinity, reads.lastReadAt ?? 0));
    const moved = checked.filter((event, place) => event !== events[place]);
    table.add(id, moved, { source: UNKNOWN_SOURCE, readAt: null });

    // A pasted dump speaks for its own cluster alone.
    const wasOnlyPasted = memory.importedAt !== null && !memory.watched.length;
    const isAnother = (name: string): boolean => names.has(name) && !namesOf(memory).includes(name);
    const speaksForAnother = (event: DeployEvent): boolean =>
      isAnother(event.cluster) && (isFullDeploy(event) || moduleOf(event) === BASE);
    const broken = events.filter(({ name }) => !isUsableName(name));
    table.withdraw(id, [...broken, ...(wasOnlyPasted ? events.filter(speaksForAnother) : [])]);
    if (broken.length) {
      const problems = [...memory.problems, 'the archive holds a record whose name is broken'];
      database.run('UPDATE clusters SET memory = ? WHERE id = ?', JSON.stringify({ ...memory, problems }), id);
    }
  }
  repairHalfCharacters(database);
}

function repairHalfCharacters(database: Database): void {
  const repair = (_key: string, value: unknown): unknown => (typeof value === 'string' ? wellFormed(value) : value);
  const halves = String.raw`SELECT id, json FROM terms WHERE json LIKE '%\ud%'`;
  for (const { id, json } of database.all<{ id: number; json: string }>(halves)) {
    let repaired = JSON.stringify(JSON.parse(json, repair));
    // Two terms can be repaired to one text. Each keeps its id, and a space, which JSON ignores, keeps them unique.
    while (!database.run('UPDATE OR IGNORE terms SET json = ? WHERE id = ?', repaired, id)) repaired += ' ';
  }
}
