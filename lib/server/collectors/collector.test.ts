import { describe, expect, it } from 'vitest';
import { openArchive } from '@/lib/adapters/archive/archive';
import { fullDeploy, MODULES, runsIn, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { DAY, HOUR, isoTime } from '@/lib/core/time/time';
import { Collector } from './collector';

function histories(events) {
  const line = ({ at, status, duration, commit, branch, user, cluster }) =>
    JSON.stringify({ ts: isoTime(at), status, duration, commit, branch, user, cluster });
  return [...groupBy(events, ({ scope, name }) => `osdc-deploy-${scope}-history-${name}`)].map(([name, group]) => ({
    name,
    data: { entries: group.map(line).join('\n') },
  }));
}

/** One start of the server on the archive: it reads these events, and gives the fleet. */
function start(archive, spec, events, { now = DAY, seen = now } = {}) {
  const collector = new Collector({ archive, now: () => T0 + now, onChange: () => {} });
  collector.configure([{ ...clusterNamed(spec.id), modules: MODULES, ...spec }]);
  if (events) collector.sinkFor(spec.id, 'dump', () => T0 + seen).listed(histories(events));
  collector.saveAll();
  return new FleetMoment({ asOf: T0 + now, past: false, clusters: collector.clusters, staleAfter: HOUR, repo: null });
}

describe('across restarts on one archive', () => {
  it('history outlives two renames, though the file names only the last', () => {
    const archive = openArchive(null);
    start(archive, { id: 'a' }, step('arc', 0, 'completed', { cluster: 'a' }));
    start(archive, { id: 'b', aliases: ['a'] }, []);
    const moment = start(archive, { id: 'c', aliases: ['b'] }, []);
    expect(moment.run('a_arc_20260101T000002Z')).toMatchObject({ cluster: 'c', status: 'completed' });
    expect(moment.known).toHaveLength(1);
  });

  it('a rename with no alias doubles nothing, and old links follow', () => {
    const archive = openArchive(null);
    const old = { cluster: 'old' };
    start(archive, { id: 'old' }, [...step('logging', 0, 'completed', old), ...step('arc', HOUR, 'killed', old)]);
    const moment = start(archive, { id: 'new' }, step('arc', HOUR, 'failed', old));
    expect(runsIn(moment).map(({ id }) => id)).toEqual(['new_logging_20260101T000002Z', 'new_arc_20260101T010002Z']);
    expect(moment.run('old_arc_20260101T010002Z').status).toBe('failed');
    expect(moment.state('new').findings).toMatchObject([{ kind: 'other-name' }]);
  });

  it("a dropped cluster's history stays its own, though another holds a record that names it", () => {
    const archive = openArchive(null);
    start(archive, { id: 'gone' }, step('logging', 0, 'completed', { cluster: 'gone' }));
    const moment = start(archive, { id: 'prod' }, step('arc', HOUR, 'completed', { cluster: 'gone' }));
    expect(runsIn(moment).map(({ id }) => id)).toEqual(['gone_logging_20260101T000002Z']);
  });

  it('a new first module leaves past deploys whole', () => {
    const archive = openArchive(null);
    const events = fullDeploy(0, { ci: true, ends: ['arc-runners', 'failed'] }).filter(({ name }) => name !== 'deploy');
    const [{ id }] = runsIn(start(archive, { id: 'staging' }, events));
    const moment = start(archive, { id: 'staging', modules: ['crds', ...MODULES] }, events, { now: 2 * DAY });
    expect(moment.run(id)).toMatchObject({ kind: 'deploy', status: 'failed' });
  });

  it('the last known fleet shows at once, dated, and a record from the future moves nothing', () => {
    const archive = openArchive(null);
    start(archive, { id: 'staging' }, [...step('arc', 0, 'killed'), ...step('logging', 400 * DAY)], { seen: 100 });
    expect(start(archive, { id: 'staging' }, null).state('staging')).toMatchObject({
      access: 'connecting',
      observedAt: T0 + 100,
      inFlight: [{ step: 'arc', state: 'running' }],
    });
  });
});
