import fc from 'fast-check';
import { expect, it } from 'vitest';
import { memory } from '@/lib/adapters/archive/archive.fixture';
import { firstReleaseHolding } from '@/lib/adapters/archive/released.fixture';
import { fullDeploy, MODULES, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { HOUR } from '@/lib/core/time/time';
import { cellOf, dumpOf, kindsOf, startOn, written } from '@/lib/server/archived.fixture';

const spec = { ...clusterNamed('staging'), modules: MODULES };
const ofProd = { cluster: 'prod', commit: 'bbbbbbb' };
const own = fullDeploy(0, { ends: ['arc-runners', 'failed'] });
const lock = { name: 'arc-runner-version-lock', data: { 'history.json': '[{"tag":"2.1"}]' } };

it("another cluster's dump under this one's name is as if it had never been there, once put right", () => {
  const prods = [...step('logging', HOUR, 'completed', { cluster: 'prods-old-name' }), ...fullDeploy(2 * HOUR, ofProd)];
  const [misled, clean] = [startOn(), startOn(null)];
  for (const server of [misled, clean]) server.sink('staging', 'dump').listed(written(own));
  misled.sink('staging', 'dump').listed([...written(prods), lock]);
  expect(cellOf(misled.state()).state).toBe('unknown');

  misled.sink('staging', 'dump').listed(written(own));
  expect(misled.picture()).toEqual(clean.picture());
  misled.stop();
  const again = startOn(misled.dir);
  again.sink('staging', 'dump').listed(written(own));
  expect(again.picture()).toEqual(clean.picture());

  again.sink('staging', 'dump').listed(written(prods));
  expect(cellOf(again.state()).state).toBe('unknown');
});

it("the doubt ends in the first release's archive too", () => {
  const server = startOn(
    firstReleaseHolding(
      [...own, ...step('arc', HOUR, 'completed', ofProd)],
      memory({ spec, observedAt: T0 + 2 * HOUR }),
    ),
  );
  expect(cellOf(server.state()).state).toBe('unknown');
  server.sink().listed(written(own));
  expect([cellOf(server.state()).state, kindsOf(server.state())]).toEqual(['ok', []]);
});

it('a real deploy to the wrong cluster stays on record after the history has dropped it', () => {
  const stray = step('arc', 0, 'completed', ofProd);
  const later = Array.from({ length: 30 }, (_, n) => step('arc', HOUR + n * 600)).flat();
  const server = startOn(null);
  server.sink().listed(written(stray));
  server.sink().listed(written([...stray, ...later]));
  expect(kindsOf(server.state())).toEqual(['wrong-cluster']);
  expect(cellOf(server.state('staging', HOUR - 1)).state).toBe('unknown');
});

it("what was pasted into the first release's archive speaks for its own cluster alone", () => {
  const pasted = memory({ spec: clusterNamed('partner'), observedAt: T0 + 2 * HOUR, importedAt: T0 + 2 * HOUR });
  const server = startOn(firstReleaseHolding(step('base', HOUR, 'completed', ofProd), pasted, memory()));
  server.sink('prod').listed(written(step('base', 0, 'failed', ofProd)));
  expect(server.state('prod').failures).toMatchObject([{ step: 'base' }]);
});

it('an archive that holds half a character serves, and says so', () => {
  const events = [
    ...step('arc\ud83d', 0),
    ...step('arc', 0, 'failed', { user: 'dev\ud83d' }),
    ...step('base', 0, 'completed', { user: 'dev\ud83e' }),
  ];
  const server = startOn(firstReleaseHolding(events, memory({ spec, observedAt: T0 + HOUR })));
  const state = server.state();
  expect(state.cells.map(({ module }) => module)).toEqual(['base', ...MODULES]);
  expect([encodeURIComponent(cellOf(state).latest.user), kindsOf(state)]).toEqual([
    'dev%EF%BF%BD',
    ['unreadable-record'],
  ]);
});

it('no foreign record turns an open failure green without a finding', async () => {
  const foreign = fc.record({
    module: fc.constantFrom('base', 'arc'),
    names: fc.constantFrom('prod', 'staging', 'partner', 'unlisted'),
    readFrom: fc.constantFrom('prod', 'staging', 'partner'),
    at: fc.constantFrom(HOUR, 5 * HOUR, 900 * HOUR),
  });
  const records = fc.array(
    foreign.filter(({ names, readFrom }) => names !== readFrom),
    { minLength: 1, maxLength: 4 },
  );
  const property = fc.asyncProperty(records, async (strays) => {
    const server = startOn(null);
    const failures = ['base', 'arc'].flatMap((module, n) => step(module, 2 * HOUR + n * 600, 'failed', ofProd));
    const heldBy = (id) =>
      strays.flatMap(({ module, names, readFrom, at }, n) =>
        readFrom === id ? step(module, at + n * 600, 'completed', { cluster: names, user: 'dev-a' }) : [],
      );
    server.sink('prod').listed(written([...failures, ...heldBy('prod')]));
    server.sink('staging').listed(written(heldBy('staging')));
    const before = server.state('prod');
    const partners = MODULES.flatMap((module) => step(module, 0, 'completed', { cluster: 'partner' }));
    await server
      .paste(dumpOf([...partners, ...heldBy('partner')]))
      .catch(({ code }) => expect(code).toBe('wrong-cluster'));
    expect(server.state('prod')).toEqual(before);

    const findings = ['prod', 'staging'].flatMap((id) => kindsOf(server.state(id)));
    for (const module of ['base', 'arc']) {
      if (cellOf(before, module).state !== 'ok') continue;
      expect(findings.filter((kind) => kind === 'other-name' || kind === 'misfiled')).not.toEqual([]);
    }
    server.stop();
  });
  await fc.assert(property, { seed: 20260821, numRuns: 80 });
});
