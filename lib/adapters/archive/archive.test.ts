import fc from 'fast-check';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { compareEvents } from '@/lib/core/audit-log/event';
import { openArchive } from './archive';
import { archiveFileIn } from './archive-file';
import { event, memory, open, READ } from './archive.fixture';
import { backUpArchive } from './backup-file';
import { Database } from './database';
import { formatOf, migrate } from './schema';

const patiently = { timeout: 30_000 };
const many = Array.from({ length: 3000 }, (_, n) => event(n, { commit: `c${n}` }));

it('gives back each event once, whatever text it holds and however it arrives', () => {
  const text = fc.oneof(fc.string({ unit: 'binary', maxLength: 4 }), fc.constantFrom('\0', '\\ud800', "'", '1', '[1]'));
  const fields = fc.record({ name: text, user: text, cluster: text, duration: fc.option(fc.nat(2)) });
  const events = fc.array(fc.tuple(fc.nat(5), fields).map(([at, rest]) => event(at, rest)));
  fc.assert(
    fc.property(text, events, (source, all) => {
      const archive = open(null);
      for (const batch of [all.slice(2), all.toReversed(), all]) archive.addEvents(source, batch, READ);
      archive.addEvents(`${source}-other`, [event(9)], READ);
      const stored = archive.eventsOf(source);
      const unique = [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
      expect(stored.map(({ at }) => at)).toEqual(unique.map(({ at }) => at).sort());
      expect(stored.sort(compareEvents)).toEqual(unique.sort(compareEvents));
    }),
    { seed: 1, numRuns: 50 },
  );
});

it('keeps events and the last thing remembered over a restart, in a folder of any name', () => {
  const dir = join(scratchFolder(), "a b?c#d%20'", 'data');
  const archive = open(dir);
  archive.addEvents('prod', [event(2), event(1)], READ);
  archive.remember('prod', memory());
  archive.remember('prod', memory({ observedAt: 200 }));
  archive.close();
  expect(open(dir).eventsOf('prod')).toEqual([event(1), event(2)]);
  expect(open(dir).clusters()).toEqual(new Map([['prod', memory({ observedAt: 200 })]]));
});

it('stores events and a new cluster before it returns', () => {
  const dir = scratchFolder();
  const [writer, reader] = [open(dir), open(dir)];
  writer.addEvents('prod', [event(1)], READ);
  writer.remember('prod', memory());
  expect(reader.eventsOf('prod')).toEqual([event(1)]);
  expect(reader.clusters().has('prod')).toBe(true);
});

it('lets two writers share a folder', () => {
  const dir = scratchFolder();
  const [one, two] = [open(dir), open(dir)];
  one.addEvents('prod', [event(1, { user: 'dev-a' })], READ);
  two.addEvents('prod', [event(2, { user: 'dev-b' }), event(1, { user: 'dev-a' })], READ);
  one.addEvents('prod', [event(3, { user: 'oncall' })], READ);
  for (const archive of [one, two]) {
    expect(archive.eventsOf('prod').map(({ user }) => user)).toEqual(['dev-a', 'dev-b', 'oncall']);
  }
});

it('joins what two processes have seen of a cluster', () => {
  const dir = scratchFolder();
  const [one, two] = [open(dir), open(dir)];
  const seen = (from, to) =>
    memory({
      observedAt: to,
      watched: [{ from, to }],
      coverage: [{ step: 'arc', from, to, capped: false }],
      moduleLists: [{ since: from, modules: ['arc'] }],
    });
  one.remember('prod', seen(500, 900));
  two.remember('prod', seen(100, 600));
  two.remember('prod', seen(100, 700));
  two.close();
  expect(one.clusters().get('prod')).toEqual(seen(100, 900));
});

describe('while it cannot be written', () => {
  it.each([
    ['full', 'PRAGMA max_page_count = 1', 'PRAGMA max_page_count = 1000000'],
    ['read-only', 'PRAGMA query_only = ON', 'PRAGMA query_only = OFF'],
    ['locked', 'BEGIN IMMEDIATE', 'ROLLBACK'],
  ])('warns that it is %s, and catches up', async (cause, breakIt, fixIt) => {
    const dir = scratchFolder();
    const [archive, other] = [open(dir), open(dir)];
    const culprit = cause === 'locked' ? other : archive;
    const listener = vi.fn();
    archive.onWarningChange(listener);
    archive.addEvents('prod', many.slice(0, 1), READ);
    culprit.database.exec(breakIt);
    archive.addEvents('prod', many, READ);
    archive.addEvents('prod', many, READ);
    archive.remember('prod', memory());
    const note = { cluster: 'prod', subject: 'arc', from: 1, to: null, readAt: 2, fact: { by: 'dev-a' } };
    archive.evidence('note').put(note);
    expect(archive.evidence('note').all()).toEqual([note]);
    expect(archive.warning).toContain(cause);
    expect(archive.eventsOf('prod')).toEqual(many);
    expect(other.eventsOf('prod')).toHaveLength(1);

    culprit.database.exec(fixIt);
    await expect.poll(() => archive.warning, patiently).toBeNull();
    expect(other.eventsOf('prod')).toEqual(many);
    expect(other.clusters().get('prod')).toEqual(memory());
    expect(other.evidence('note').all()).toEqual([note]);
    expect(listener).toHaveBeenCalledTimes(2);
  });

  it('starts although its folder cannot be made, and moves in once it can', async () => {
    const obstacle = join(scratchFolder(), 'volume');
    writeFileSync(obstacle, '');
    const archive = open(join(obstacle, 'data'));
    const { database } = archive;
    archive.addEvents('prod', [event(1)], READ);
    expect(archive.warning).toMatch(/can't be written/);
    expect(() => database.run("INSERT INTO terms (json) VALUES ('1')")).toThrow();

    rmSync(obstacle);
    await expect.poll(() => archive.warning, patiently).toBeNull();
    expect(open(join(obstacle, 'data')).eventsOf('prod')).toEqual([event(1)]);
    expect(database.all('SELECT name FROM event_log')).toEqual([{ name: 'arc' }]);
  });
});

describe('refuses by name, and leaves untouched', () => {
  const withSql = (sql) => (file) => new Database(file).exec(`PRAGMA journal_mode = DELETE; ${sql}`);
  const withBytes = (change) => (file) => writeFileSync(file, change(readFileSync(file)));
  it.each([
    ['a file that is no database', withBytes(() => 'text '.repeat(500)), /is corrupt/],
    ['a file that is cut off', withBytes((bytes) => bytes.subarray(0, bytes.length / 2)), /is corrupt/],
    ['a damaged page', withBytes((bytes) => bytes.fill(7, bytes.length - 8192, bytes.length - 4096)), /is corrupt/],
    ['a garbled row', withSql("UPDATE terms SET json = '[' WHERE id = 2"), /is corrupt/],
    ['a table that is missing', withSql('DROP TABLE clusters'), /is corrupt/],
    ['a newer format', withSql('PRAGMA user_version = 99'), /newer release \(format 99/],
    ["another program's", withSql('PRAGMA application_id = 1'), /another program's/],
  ])('%s', (_, spoil, cause) => {
    const [source, dir] = [scratchFolder(), scratchFolder()];
    const file = archiveFileIn(dir);
    open(source).addEvents('prod', many, READ);
    backUpArchive(source, file);
    spoil(file);
    const before = readFileSync(file);
    expect(() => openArchive(dir)).toThrow(cause);
    expect(() => openArchive(dir)).toThrow(file);
    expect(readFileSync(file).equals(before)).toBe(true);
    expect(readdirSync(dir)).toEqual(['archive.sqlite']);
  });
});

it('migrates by the steps that are missing, all or none', () => {
  const database = new Database(null);
  const steps = ['CREATE TABLE a (x); INSERT INTO a VALUES (1)', 'ALTER TABLE a ADD y DEFAULT 2'];
  migrate(database, [steps.slice(0, 1)]);
  expect(() =>
    migrate(
      database,
      [...steps, 'NO SQL'].map((sql) => [sql]),
    ),
  ).toThrow();
  expect([formatOf(database), database.all('SELECT * FROM a')]).toEqual([1, [{ x: 1 }]]);
  migrate(
    database,
    steps.map((sql) => [sql]),
  );
  expect([formatOf(database), database.all('SELECT * FROM a')]).toEqual([2, [{ x: 1, y: 2 }]]);
});

it('throws for a value that would abort libsql', () => {
  for (const value of [true, Buffer.from('x'), undefined]) {
    expect(() => new Database(null).get('SELECT ?', value)).toThrow(TypeError);
  }
});

describe('a backup', () => {
  it('holds what is committed, while a write is under way, and restores by a rename', () => {
    const [dir, restored] = [scratchFolder(), scratchFolder()];
    const archive = open(dir);
    archive.addEvents('prod', many, READ);
    archive.database.exec('BEGIN IMMEDIATE; DELETE FROM events');
    backUpArchive(dir, join(restored, "it's.db"));
    archive.database.exec('ROLLBACK');
    renameSync(join(restored, "it's.db"), archiveFileIn(restored));
    expect(open(restored).eventsOf('prod')).toEqual(many);
  });

  it('overwrites nothing, and invents no archive', () => {
    const [dir, empty] = [scratchFolder(), scratchFolder()];
    open(dir);
    expect(() => backUpArchive(dir, archiveFileIn(dir))).toThrow(/already exists/);
    expect(() => backUpArchive(dir, join(empty, 'no', 'copy'))).toThrow(/doesn't exist/);
    expect(() => backUpArchive(empty, join(empty, 'copy'))).toThrow(/no archive/);
    expect(existsSync(archiveFileIn(empty))).toBe(false);
  });
});
