import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { archiveFileIn, openStandIn } from './archive-file';
import { open } from './archive.fixture';
import { backUpArchive } from './backup-file';
import { Database } from './database';
import { releasedArchive } from './released.fixture';
import { formatOf } from './schema';

const secretsIn = (dir: string) => {
  const bytes = readdirSync(dir).map((file) => readFileSync(join(dir, file), 'latin1'));
  return [...new Set(bytes.join().match(/madeup[a-z]*/g))];
};

const QUOTE = "json_set(COLUMN, '$.detail', 'pull failed: password: madeupPLACE')";
const leak = (table: string, column: string, rows = 'true') =>
  `UPDATE ${table} SET ${column} = ${QUOTE.replace('COLUMN', column).replace('PLACE', table)} WHERE ${rows};`;

/** 0.2.0 itself stored eight from CI's logs. More stand in a diagnosis, a waiting alert and a row that was deleted. */
const leakyArchive = () =>
  releasedArchive('0.2.0', (database) =>
    database.exec(`${leak('evidence', 'fact', "kind = 'diagnosis'")} ${leak('outbox', 'alert')}
      INSERT INTO alert_memory VALUES ('gone', hex(zeroblob(9000)) || 'madeupdeleted');
      DELETE FROM alert_memory WHERE cluster = 'gone'`),
  );

it('leaves no secret in the file or its log once the archive is open, and keeps what tells', () => {
  const dir = leakyArchive();
  expect(secretsIn(dir)).toHaveLength(11);
  const archive = open(dir);
  expect(secretsIn(dir)).toEqual([]);
  const runs = archive.evidence<{ jobs }>('github-run').all();
  expect(runs.flatMap(({ fact }) => fact.jobs.map(({ error }) => error?.lines))).toEqual(
    expect.arrayContaining([
      ['ERROR: Harbor refused the login'],
      ['Error: Invalid value for variable', '  on main.tf line 7 …', 'Tofu plan failed.'],
      expect.arrayContaining(['  ID:        3f1c9a52-7b0e-4d68-a1f4-92c5e8d07b36', '  Who:       dev1@laptop']),
    ]),
  );
  expect(archive.evidence('diagnosis').all()).toMatchObject([{ fact: { detail: 'pull failed: password: [hidden]' } }]);
});

it('shows none where the archive may not be written', () => {
  const facts = JSON.stringify(openStandIn(archiveFileIn(leakyArchive())).all('SELECT fact FROM evidence'));
  expect(facts).toContain('Harbor refused');
  expect(facts).not.toContain('madeup');
});

it.each([
  [1, () => releasedArchive('0.1.0', (database) => database.exec(leak('diagnoses', 'body')))],
  [2, leakyArchive],
])('leaves none in a backup of format %i, which keeps that format', (format, archive) => {
  const [dir, copy] = [archive(), scratchFolder()];
  backUpArchive(dir, archiveFileIn(copy));
  expect(secretsIn(dir)).not.toEqual([]);
  expect([readdirSync(copy), secretsIn(copy)]).toEqual([['archive.sqlite'], []]);
  expect(formatOf(new Database(archiveFileIn(copy), 'immutable'))).toBe(format);
  expect(open(copy).eventsOf('live-prod')).toEqual(open(dir).eventsOf('live-prod'));
});
