import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { attentionCards } from '@/lib/core/display/attention-cards';
import { plainText } from '@/lib/core/document/rich-text';
import { fleetOf } from '@/lib/server/git-fleet.fixture';

const KEDA = 'modules/keda/values.yaml';

async function setUp({ tracked = true } = {}) {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const first = repository.commit('Begin', { 'clusters.yaml': clustersYaml(), [KEDA]: 'a' });
  repository.git('switch', '-qc', 'fix');
  const fix = repository.commit('Scale faster', { [KEDA]: 'fixed' });
  repository.git('switch', '-q', 'main');
  const open = async () => {
    const fleet = await fleetOf(tracked ? repository.clustersFile : repository.untrackedClustersFile());
    const { store, repository: repo } = fleet.dashboard;
    fleet.deployAll('prod-a', first);
    return {
      ...fleet,
      /** The finding while a full deploy of `commit` stands at a step. */
      async during(commit, at = 'arc') {
        fleet.deployAll('prod-a', commit, { at, status: 'started' });
        return (await fleet.findings('prod-a', 'will-overwrite'))?.map(({ message }) => message) ?? null;
      },
      card: () =>
        whenAnswered(repo, () => {
          const cards = attentionCards(store.moment().fleet().clusters, store.moment(), repo);
          return cards.find(({ kind }) => kind === 'running').lines.map(({ text }) => plainText(text));
        }),
    };
  };
  return { repository, first, fix, open };
}

it('warns of a hotfix that the deploy lacks, until it has passed it', async () => {
  const { repository, fix, open } = await setUp();
  const next = repository.commit('Tidy', { 'docs/a.md': 'a' });
  const fleet = await open();
  fleet.deploy('prod-a', 'keda', fix, { branch: 'fix' });
  expect((await fleet.during(next))[0]).toContain(
    `will overwrite the hotfix of keda (${fix.slice(0, 7)}), since it lacks "Scale faster".`,
  );
  expect(await fleet.during(next, 'buildkit')).toEqual([]);
});

it('is silent once the hotfix was merged under another hash, also if its file changed again', async () => {
  const { repository, fix, open } = await setUp();
  repository.commit('Scale up faster (#7)', { [KEDA]: 'fixed' });
  const next = repository.commit('Tune it', { [KEDA]: 'fixed and tuned' });
  const fleet = await open();
  fleet.deploy('prod-a', 'keda', fix, { branch: 'fix' });
  expect(await fleet.during(next)).toEqual([]);
});

it('warns of a rollback that it would undo, unless main has reverted the commit', async () => {
  const { repository, first, open } = await setUp();
  const bad = repository.commit('Scale to zero', { [KEDA]: 'bad' });
  const reverted = repository.commit('Revert "Scale to zero"', { [KEDA]: 'a', 'modules/keda/other.yaml': 'b' });
  const fleet = await open();
  fleet.deployAll('prod-a', bad);
  fleet.deploy('prod-a', 'keda', first);
  expect((await fleet.during(bad))[0]).toMatch(/will undo the rollback of keda to \w+, and bring back "Scale to zero"/);
  expect(await fleet.during(reverted)).toEqual([]);
});

it('takes a full deploy of an older commit for a rollback that is meant', async () => {
  const { repository, first, open } = await setUp();
  const next = repository.commit('Scale to zero', { [KEDA]: 'bad' });
  const fleet = await open();
  fleet.deployAll('prod-a', next);
  expect(await fleet.during(first)).toEqual([]);
});

it("says on the deploy's card that it takes a repository to tell", async () => {
  const { first, fix, open } = await setUp({ tracked: false });
  const fleet = await open();
  fleet.deploy('prod-a', 'keda', fix, { branch: 'fix' });
  expect(await fleet.during(first)).toBeNull();
  expect((await fleet.card()).at(-1)).toBe('May overwrite a fix to keda (needs the repository).');
});

it('names on the card a step ahead that has just failed elsewhere at that commit', async () => {
  const { repository, first, open } = await setUp();
  const next = repository.commit('Scale to zero', { [KEDA]: 'bad' });
  const fleet = await open();
  fleet.deployAll('prod-b', next, { at: 'keda', status: 'failed' });
  expect(await fleet.during(next)).toEqual([]);
  expect((await fleet.card()).at(-1)).toBe('Ahead: keda, which failed on prod-b.');
  await fleet.during(next, 'buildkit');
  expect(await fleet.card()).toHaveLength(2);
  await fleet.during(first);
  expect(await fleet.card()).toHaveLength(2);
});
