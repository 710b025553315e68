import { existsSync } from 'node:fs';
import { log } from '@/lib/adapters/log/log';
import { UsageError } from '@/lib/core/errors/errors';
import { RealSources } from './collectors/real-sources';
import { openRecords, openRecordsEarly, type Records } from './collectors/records';
import { type Configuration, loadConfiguration } from './config/configuration';
import type { SourceFlags } from './flags';
import type { SourceNeeds, Sources } from './sources';

const DEFAULT_CLUSTERS_FILE = 'clusters.yaml';

/** The sources that the flags name. Throws a UsageError for bad usage or configuration. */
export async function openSources(needs: SourceNeeds): Promise<Sources> {
  const { flags, serving } = needs;
  const { configuration, early } = await loadBoth(needs);
  if (!flags.demo) {
    const hasSource = configuration.clusters.length > 0 || Boolean(flags.dumps) || Boolean(flags.allContexts);
    // SQLite is loaded only by the commands that use it.
    const ownFolder = async (): Promise<string> =>
      (await import('@/lib/adapters/archive/fleet-folder')).dataDirOf(configuration, flags);
    const dataDir = flags.data ?? (serving && hasSource ? await ownFolder() : undefined);
    const records = early ?? (await openRecords(needs, dataDir));
    if (hasSource || records.archive?.clusters().size) return new RealSources(needs, configuration, records);
    records.archive?.close();
    if (!serving || flags.kubeconfig || flags.github) throw noSource(flags);
    log.info('This is the demo, since there is no ./clusters.yaml. Name yours with --clusters.');
  }
  return (await import('./collectors/demo-sources')).demoSources(needs, configuration);
}

/** A large archive is loaded while a large clusters file is parsed on another thread. */
async function loadBoth(needs: SourceNeeds): Promise<{ configuration: Configuration; early: Records | null }> {
  const [configuration, early] = [loadConfiguration(clustersFiles(needs.flags)), openRecordsEarly(needs)];
  const [loaded, opened] = await Promise.allSettled([configuration, early]);
  if (loaded.status === 'rejected' && opened.status === 'fulfilled') opened.value?.archive?.close();
  return { configuration: await configuration, early: await early };
}

function clustersFiles({ clusters, demo, allContexts }: SourceFlags): string[] {
  if (clusters?.length) return clusters;
  return !demo && !allContexts && existsSync(DEFAULT_CLUSTERS_FILE) ? [DEFAULT_CLUSTERS_FILE] : [];
}

function noSource({ kubeconfig }: SourceFlags): UsageError {
  const others = kubeconfig ? 'or read every context with --all-contexts' : 'or use --dumps, --all-contexts or --demo';
  return new UsageError(`No clusters are configured. Name a clusters.yaml with --clusters, ${others}.`);
}
