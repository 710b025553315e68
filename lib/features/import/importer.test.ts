import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fullDeploy, MODULES, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { isDated } from '@/lib/core/catalogue/cluster';
import { DAY, HOUR, isoTime } from '@/lib/core/time/time';
import { cellOf, dumpOf, EXPIRED, kindsOf, startOn, written } from '@/lib/server/archived.fixture';

const partner = { cluster: 'partner' };
const partners = fullDeploy(0, partner);
const IN_2036 = 3700 * DAY;

it("a partner's paste that names our prod has no effect on prod, and sends nothing", async () => {
  const server = startOn();
  server.sink('prod').listed(written(step('base', HOUR, 'failed', { cluster: 'prod' })));
  expect(server.alerts('prod')).toEqual(['failed']);
  const before = server.state('prod');
  const { problems } = await server.paste(
    dumpOf([...partners, ...step('base', 2 * HOUR, 'completed', { cluster: 'prod' })]),
  );
  expect(problems).toEqual(['2 records of prod, not of partner']);
  expect([server.state('prod'), server.alerts('prod')]).toEqual([before, []]);
});

it.each(['prod', 'unlisted'])(
  'of two dumps in one paste, that of %s is named and left out, in either order',
  async (cluster) => {
    const theirs = dumpOf([...fullDeploy(HOUR, { cluster }), ...fullDeploy(2 * HOUR, { cluster })]);
    const merged = JSON.stringify({ items: [theirs, dumpOf(partners)].flatMap((dump) => JSON.parse(dump).items) });
    const clean = startOn(null);
    await clean.paste(dumpOf(partners));
    for (const text of [`${dumpOf(partners)}\n${theirs}`, `${theirs}\n$ kubectl get cm\n${dumpOf(partners)}`, merged]) {
      const server = startOn(null);
      expect((await server.paste(text, { preview: true })).problems).toEqual([
        `32 records of ${cluster}, not of partner`,
      ]);
      await server.paste(text);
      expect(server.picture()).toEqual(clean.picture());
    }
  },
);

it("a deploy gone astray in the partner's own history puts its cell in doubt", async () => {
  const server = startOn(null);
  await server.paste(dumpOf([...partners, ...step('arc', HOUR, 'completed', { cluster: 'prod' })]));
  expect(cellOf(server.state('partner')).state).toBe('unknown');
});

it('records dated 2036 are named and left out, and the cluster goes on saying so', async () => {
  const server = startOn(null);
  const late = step('arc', IN_2036, 'failed', partner);
  const problems = [expect.stringMatching(/^4 records dated in the future, up to 2036-/)];
  expect(await server.paste(dumpOf(late), { preview: true })).toMatchObject({ events: 0, problems });
  await expect(server.paste(dumpOf(late))).rejects.toThrow(/dated in the future/);
  expect(await server.paste(dumpOf([...partners, ...late]))).toMatchObject({ events: 16, problems, takenAt: T0 + 280 });
  expect(kindsOf(server.state('partner'))).toEqual(['unreadable-record']);
});

it.each([{}, { takenAt: isoTime(T0 + IN_2036) }])(
  'a month-old dump posted with %j is not shown as current',
  async (query) => {
    const server = startOn(null, { now: 30 * DAY });
    expect((await server.paste(dumpOf(partners), query)).problems).toHaveLength('takenAt' in query ? 1 : 0);
    expect(server.state('partner').observedAt).toBe(T0 + 280);
    expect(isDated(server.state('partner'), server.store.moment())).toBe(true);
  },
);

it('an import on a full disk is refused, and changes nothing', async () => {
  const server = startOn();
  const before = server.picture();
  server.archive.database.exec('PRAGMA max_page_count = 1');
  const many = Array.from({ length: 300 }, (_, n) => step(`m${n}`, n, 'completed', partner)).flat();
  const refusal = { status: 507, message: expect.stringMatching(/disk is full.*Nothing was changed/) };
  await expect(server.paste(dumpOf(many))).rejects.toMatchObject(refusal);
  expect(server.picture()).toEqual(before);
});

it('undoing an import keeps what the cluster itself has shown since', async () => {
  const server = startOn();
  server.sink().lost(EXPIRED);
  const { importId } = await server.paste(dumpOf([...step('arc', 0), ...step('logging', 0)]), {}, 'staging');
  server.sink().listed(written(step('arc', 0)));
  await server.undo(importId, 'staging');
  expect(['arc', 'logging'].map((module) => cellOf(server.state(), module).state)).toEqual(['ok', 'never']);
  expect(server.corrections()).toMatch(/Retraction 1\. Import 1, .* undone at/);
  expect(server.corrections()).not.toContain('imported at');
  await expect(server.undo(importId, 'staging')).rejects.toMatchObject({ status: 404 });
});

it('an import follows its cluster to a new name, and can be undone there', async () => {
  const server = startOn();
  const { importId } = await server.paste(dumpOf(partners));
  server.stop();
  const renamed = startOn(server.dir, { specs: { partner: null, ally: { aliases: ['partner'] } } });
  expect(cellOf(renamed.state('ally')).state).toBe('ok');
  await renamed.undo(importId, 'ally');
  expect([cellOf(renamed.state('ally')).state, renamed.picture().runs]).toEqual(['unknown', []]);
});

it('importing and then undoing changes nothing, now, in the past or after a restart', async () => {
  const deed = fc.record({
    module: fc.constantFrom('base', ...MODULES),
    outcome: fc.constantFrom('completed', 'failed', 'killed'),
    hour: fc.constantFrom(1, 2, 3, 4, 5, 900),
    cluster: fc.constantFrom('staging', 'staging', 'staging', 'prod', 'former'),
  });
  const story = fc
    .array(deed, { maxLength: 5 })
    .map((deeds) =>
      deeds.flatMap(({ module, outcome, hour, cluster }) => step(module, hour * HOUR, outcome, { cluster })),
    );
  const taken = fc.constantFrom({}, { takenAt: isoTime(T0 + DAY) });
  const property = fc.asyncProperty(story, story, story, taken, async (read, kept, undone, query) => {
    const server = startOn();
    const paste = (events) =>
      server.paste(dumpOf(events), query, 'staging').catch(({ status }) => void expect(status).toBe(422));
    if (read.length) server.sink().listed(written(read));
    server.sink().lost(EXPIRED);
    await paste(kept);
    const before = [server.picture(), server.picture(3 * HOUR)];
    const result = await paste([...step('arc', 6 * HOUR), ...undone]);
    fc.pre(result?.imported);
    expect(server.picture()).not.toEqual(before[0]);
    await server.undo(result.importId, 'staging');
    expect([server.picture(), server.picture(3 * HOUR)]).toEqual(before);
    server.stop();
    const again = startOn(server.dir);
    again.sink().lost(EXPIRED);
    expect(again.picture()).toEqual(before[0]);
    again.stop();
  });
  await fc.assert(property, { seed: 20260821, numRuns: 40 });
});
