import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { archiveFileIn, openStandIn } from './archive-file';
import { open } from './archive.fixture';
import { backUpArchive } from './backup-file';
import { Database } from './database';
import { releasedArchive } from './released.fixture';

const EVENTS = 1268;

it('keeps every row of event_log through the upgrade, with no source or time of reading', () => {
  const rows = 'SELECT source, time, scope, name, status, sha, branch, user, cluster, duration FROM event_log';
  const inOrder = `${rows} ORDER BY 1, 2, 3, 4, 5, 6`;
  const before = new Database(archiveFileIn(releasedArchive('0.1.0')), 'immutable').all(inOrder);
  const archive = open(releasedArchive('0.1.0'));
  expect(before).toHaveLength(EVENTS);
  expect(archive.database.all(inOrder)).toEqual(before);
  expect(archive.database.all('SELECT DISTINCT read_from, read_at, retracted FROM event_log')).toEqual([
    { read_from: null, read_at: null, retracted: 0 },
  ]);
  expect([...archive.clusters().keys()].flatMap((id) => archive.eventsOf(id))).toHaveLength(EVENTS);
  expect(archive.batchesOf('live-prod')).toEqual([
    { source: 'unknown', readAt: null, events: archive.eventsOf('live-prod') },
  ]);
});

it('upgrades format 1 to the tables of a new archive', () => {
  const tablesOf = ({ database }) =>
    database
      .all('SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name')
      .map(({ sql }) => sql.replace(/--.*/g, '').replace(/\s+/g, ' '));
  expect(tablesOf(open(releasedArchive('0.1.0')))).toEqual(tablesOf(open(null)));
});

const withDiagnoses = () =>
  releasedArchive('0.1.0', (database) =>
    database.exec(`DELETE FROM diagnoses; INSERT INTO diagnoses VALUES
      ('prod', 'arc', 10, 20, '{"takenAt":25}'), ('prod', 'arc', 10, 90, '{"takenAt":95}')`),
  );

it('moves every kept diagnosis into the evidence', () => {
  expect(open(withDiagnoses()).evidence('diagnosis').all()).toEqual([
    { cluster: 'prod', subject: 'arc', from: 10, to: 20, readAt: 25, fact: { takenAt: 25 } },
    { cluster: 'prod', subject: 'arc', from: 11, to: 90, readAt: 95, fact: { takenAt: 95 } },
  ]);
});

it('shows all of format 1 where it may not write, and backs it up, leaving it as it is', () => {
  const dir = withDiagnoses();
  const file = archiveFileIn(dir);
  const before = readFileSync(file);
  const standIn = openStandIn(file);
  expect(standIn.all('SELECT count(*) AS n FROM event_log UNION ALL SELECT count(*) FROM evidence')).toEqual([
    { n: EVENTS },
    { n: 2 },
  ]);
  expect(() => standIn.run('DELETE FROM evidence')).toThrow();
  const restored = scratchFolder();
  backUpArchive(dir, archiveFileIn(restored));
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(open(restored).eventsOf('live-prod')).toHaveLength(4);
});

it("keeps every record, import, retraction and observation of 0.2.0's archive", () => {
  const rowsOf = (database: Database) =>
    [
      'SELECT * FROM event_log ORDER BY 1, 2, 3, 4, 5, 6',
      'SELECT * FROM imports',
      'SELECT id, cluster, made_at, what, records, restored_at FROM retractions',
      'SELECT webhook, id, alert FROM outbox',
      "SELECT * FROM evidence WHERE kind IN ('acknowledgement', 'diagnosis') ORDER BY 1, 2, 3",
      "SELECT cluster, subject, began_at, ended_at FROM evidence WHERE kind = 'live-sign' ORDER BY 1, 2",
    ].map((query) => database.all(query));
  const before = rowsOf(new Database(archiveFileIn(releasedArchive('0.2.0')), 'immutable'));
  expect(before).not.toContainEqual([]);
  expect(rowsOf(open(releasedArchive('0.2.0')).database)).toEqual(before);
});
