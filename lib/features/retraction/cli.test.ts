import { expect, it } from 'vitest';
import { releasedArchive } from '@/lib/adapters/archive/released.fixture';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { fullDeploy, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { DAY, HOUR } from '@/lib/core/time/time';
import { withArchivedFleet } from '@/lib/server/archived-fleet';
import { cellOf, dumpOf, startOn, written } from '@/lib/server/archived.fixture';
import { restore, retract } from './cli';

const retractIn = (data, cluster, flags) => withArchivedFleet({ data }, (fleet) => retract(fleet, cluster, flags));
const restoreIn = (data, cluster, id) => withArchivedFleet({ data }, (fleet) => restore(fleet, cluster, id));

const own = fullDeploy(0, { ends: ['arc', 'failed'] });
const strangers = fullDeploy(HOUR, { cluster: 'unlisted', commit: 'bbbbbbb' });

/** Its context has led to an unlisted cluster for one read, at 2 h. */
function misled() {
  const server = startOn(undefined, { now: HOUR });
  server.sink('staging', 'dump').listed(written(own));
  server.setNow(2 * HOUR);
  server.sink().listed(written(strangers));
  server.setNow(DAY);
  server.sink().listed(written(own));
  return server;
}

it('lists each source and each read', () => {
  expect(retractIn(misled().dir, 'staging', {})).toMatch(
    /file:staging {2}8 records\n[^]*2026-01-01T02:00:00Z {2}context:staging {2}16 records, naming unlisted\n/,
  );
});

it.each([
  { run: 'https://audit.example/runs/staging_deploy_20260101T010000Z?at=2026-01-02' },
  { source: 'context:staging' },
  { readFrom: T0 + 2 * HOUR, readTo: T0 + 2 * HOUR },
])('previews, retracts for good and restores by %j, while the server runs', (choice) => {
  const [server, clean] = [misled(), startOn(null)];
  clean.sink().listed(written(own));
  const wrong = server.picture();
  expect(retractIn(server.dir, 'staging', choice)).toMatch(
    /^16 records[^]*arc on staging: ok at bbbbbbb -> failed\n[^]*Add --apply/,
  );
  server.setNow(DAY);
  expect(server.picture()).toEqual(wrong);

  expect(retractIn(server.dir, 'staging', { ...choice, apply: true })).toContain('deploy-audit restore staging 1');
  server.setNow(DAY);
  expect(server.picture()).toEqual(clean.picture());
  server.sink().listed(written(strangers));
  expect(server.picture().runs).toEqual(clean.picture().runs);
  expect(server.corrections()).toMatch(/Retraction 1\. 16 records .* retracted at/);
  const stored = 'SELECT retracted, count(*) AS n FROM event_log GROUP BY 1';
  expect(server.archive.database.all(stored)).toEqual([
    { retracted: 0, n: 8 },
    { retracted: 1, n: 16 },
  ]);

  expect(restoreIn(server.dir, 'staging', 1)).toContain('Restored 16 records');
  server.setNow(DAY);
  expect(server.picture()).toEqual(wrong);
  expect(server.corrections()).not.toContain('Retraction 1');
});

it('takes a run without the tries seconds before and after it, and with its misfiled records', () => {
  const server = startOn();
  const tries = [0, 8, 16].map((at) => step('arc', at, 'failed', { commit: `c0ffee${at}` }, 2));
  server.sink().listed(written(tries.flat()));
  server.sink('prod').listed(written(step('base', HOUR, 'failed')));
  const before = server.picture().runs;
  for (const { id } of [before[1], before[3]]) retractIn(server.dir, 'staging', { run: id, apply: true });
  server.setNow(DAY);
  expect(server.picture().runs).toEqual([before[0], before[2]]);
  expect(server.corrections().match(/Retraction \d\. \d+ records/g)).toEqual(['Retraction 1. 4 records']);
});

it('stays retracted when the cluster is renamed', () => {
  const server = misled();
  retractIn(server.dir, 'staging', { source: 'context:staging', apply: true });
  server.stop();
  const renamed = startOn(server.dir, { specs: { staging: null, stage: { aliases: ['staging'] } } });
  renamed.sink('stage').listed(written(strangers));
  expect(cellOf(renamed.state('stage')).state).toBe('failed');
});

it('undoes an import by its source, and restores it with its date', async () => {
  const server = startOn();
  const before = server.picture();
  await server.paste(dumpOf(fullDeploy(0, { cluster: 'partner' })));
  const imported = server.picture();
  retractIn(server.dir, 'partner', { source: 'import:1', apply: true });
  server.setNow(DAY);
  expect(server.picture()).toEqual(before);
  restoreIn(server.dir, 'partner', 1);
  server.setNow(DAY);
  expect(server.picture()).toEqual(imported);
});

it("reaches the first release's records, and says why a read time doesn't", () => {
  const dir = releasedArchive('0.1.0');
  expect(() => retractIn(dir, 'ext-prod-aws-an1', { readTo: T0 * 2 })).toThrow(/their source is unknown/);
  expect(retractIn(dir, 'ext-prod-aws-an1', { source: 'unknown', apply: true })).toMatch(/^4 records/);
  expect(retractIn(dir, 'ext-prod-aws-an1', {})).toContain('No record of ext-prod-aws-an1 counts.');
});

it("refuses what it doesn't know, by name", () => {
  const { dir } = misled();
  expect(() => retractIn(scratchFolder(), 'staging', {})).toThrow(/no archive/);
  expect(() => retractIn(dir, 'stagin', {})).toThrow(/no cluster stagin. It holds staging/);
  expect(() => retractIn(dir, 'staging', { run: 'x' })).toThrow(/no run x/);
  expect(() => retractIn(dir, 'staging', { source: 'context:other' })).toThrow(
    /staging has no records from context:other/,
  );
  expect(() => retractIn(dir, 'staging', { apply: true })).toThrow(/Choose records/);
  expect(() => restoreIn(dir, 'staging', 7)).toThrow(/no retraction 7/);
});
