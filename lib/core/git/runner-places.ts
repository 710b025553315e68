import { isRunnerModule } from '@/lib/core/catalogue/derived-keys';
import { compareText } from '@/lib/core/collections/lists';
import { remember } from '@/lib/core/collections/remember';

export interface RunnerHost {
  id: string;
  modules: readonly string[];
  /** Its `arc-runners.runner_name_prefix`. */
  prefix: string;
}

/**
 * Clusters with the same runner module and name prefix split one job queue, in the order of their ids, so a change
 * to one of them changes the others' runners. By cluster, then by module.
 */
export function runnerPlaces(hosts: readonly RunnerHost[]): Map<string, Map<string, string>> {
  // A pilot, NAME-opt, shares the queue of NAME.
  const queueOf = ({ prefix }: RunnerHost, module: string): string => `${module.replace(/-opt$/, '')} ${prefix}`;
  const queues = new Map<string, string[]>();
  for (const host of hosts.toSorted((a, b) => compareText(a.id, b.id))) {
    for (const queue of new Set(host.modules.filter(isRunnerModule).map((module) => queueOf(host, module)))) {
      remember(queues, queue, (): string[] => []).push(host.id);
    }
  }
  const placeOf = (host: RunnerHost, module: string): [string, string] => {
    const peers = queues.get(queueOf(host, module)) ?? [];
    return [module, `${peers.indexOf(host.id) + 1} of ${peers.length}`];
  };
  return new Map(
    hosts.map((host) => [host.id, new Map(host.modules.filter(isRunnerModule).map((one) => placeOf(host, one)))]),
  );
}
