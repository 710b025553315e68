import { UsageError } from '@/lib/core/errors/errors';
import { type Feature, type FleetStore, Warnings } from '@/lib/core/feature/feature';
import { withSteps } from '@/lib/core/plan/remedies';
import type { Seconds } from '@/lib/core/time/time';
import { readWrittenTime } from '@/lib/core/time/written-time';
import { Acknowledgements } from '@/lib/features/acknowledge/acknowledgements';
import { ChangeFeed } from './change-feed';
import type { Settings } from './config/settings';
import { type Features, findingRules, openFeatures } from './features';
import type { SourceFlags } from './flags';
import { openSources } from './open-sources';
import type { Sources } from './sources';
import { Store } from './store';

/** Ages move on, and running turns stale, with no event to announce it. */
const TICK_MS = 10_000;

export interface Dashboard {
  store: FleetStore;
  sources: Sources;
  features: Features;
  close(): Promise<void>;
}

export interface OpenOptions {
  /** Keep following the sources. Otherwise each is read once, before this returns. */
  serving: boolean;
  /** No cluster is read until a command's answer needs it. */
  onDemand?: boolean;
  /** Where this process serves, if it does. */
  localUrl?: string;
}

/** Opens the sources, and the features on them. Throws a UsageError for bad usage or configuration. */
export async function openDashboard(
  flags: SourceFlags,
  { serving, onDemand, localUrl }: OpenOptions,
): Promise<Dashboard> {
  const frozenAt = readNow(flags.now);
  const now = (): Seconds => frozenAt ?? Math.floor(Date.now() / 1000);
  const feed = new ChangeFeed();
  const onChange = (): void => feed.changed();
  const warnings = new Warnings(onChange);

  const sources = await openSources({ flags, serving, onDemand, now, onChange, warnings });
  await sources.start().catch(async (error: unknown) => {
    await sources.close();
    throw error;
  });
  const settings = (): Settings => sources.configuration.settings;
  const { collector, repository } = sources;
  const acknowledgements = new Acknowledgements(sources.archive, settings);
  const store = new Store({
    now,
    feed,
    collector,
    repository,
    ci: sources.ci,
    acknowledgements: () => acknowledgements.reader(),
    staleAfter: () => settings().staleAfter,
    journal: sources.journal,
    findingRules: findingRules(sources),
    withSteps: (fleet) => withSteps({ repository, settings }, fleet),
  });
  const baseUrl = (): string => (flags.publicUrl ?? settings().publicUrl ?? localUrl ?? '').replace(/\/+$/, '');
  const features = openFeatures({
    sources,
    store,
    acknowledgements,
    warnings,
    site: { baseUrl, demo: sources.demo },
    serving,
    onDemand,
    helm: flags.helm,
  });

  // Asking is what sets git to work, so drift is ready before the first visitor comes.
  if (serving) store.onChange(() => store.moment().fleet());
  const tick = serving && frozenAt === null ? setInterval(onChange, TICK_MS) : undefined;
  return {
    store,
    sources,
    features,
    async close() {
      clearInterval(tick);
      feed.close();
      for (const feature of Object.values<Feature>(features)) await feature.close?.();
      await sources.close();
    },
  };
}

function readNow(text: string | undefined): Seconds | null {
  if (text === undefined) return null;
  const time = readWrittenTime(text, null);
  if ('at' in time) return time.at;
  throw new UsageError(`--now ${JSON.stringify(text)} ${time.problem}.`);
}
