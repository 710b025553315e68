import { withoutRetracted } from '@/lib/core/ci/retracted-jobs';
import { Warnings } from '@/lib/core/feature/feature';
import { withSteps } from '@/lib/core/plan/remedies';
import { ChangeFeed } from './change-feed';
import { Collector } from './collectors/collector';
import { settingsSchema } from './config/settings';
import { Store } from './store';

const DEFAULTS = settingsSchema.parse({});

/** A real store and collector, whose clock and sources are in the test's hands. */
export function testStore({
  now,
  settings,
  archive = null,
  wallClock = undefined,
  repositoryFor = null,
  findingRules = [],
  journal = undefined,
  ci = undefined,
}) {
  const feed = new ChangeFeed();
  const onChange = () => feed.changed();
  const collector = new Collector({ archive, now, wallClock, onChange });
  const repository = repositoryFor?.(onChange) ?? null;
  const store = new Store({
    now,
    feed,
    collector,
    repository,
    staleAfter: () => settings().staleAfter,
    findingRules,
    withSteps: (fleet) =>
      withSteps({ repository: repository ?? { facts: null }, settings: () => ({ ...DEFAULTS, ...settings() }) }, fleet),
    journal,
    ci: ci && withoutRetracted(ci, collector.revisions),
  });
  const site = { baseUrl: () => 'http://127.0.0.1:3000', demo: false };
  const { revisions } = collector;
  return { store, collector, revisions, repository, archive, settings, site, warnings: new Warnings(onChange), feed };
}
