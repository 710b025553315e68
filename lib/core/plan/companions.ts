import { fitsName, moduleFacts } from '@/lib/core/catalogue/catalogue';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { isSameCommit } from '@/lib/core/git/commit';
import { keyValues } from '@/lib/core/git/config-keys';
import { cellOf, commitOn, moduleChange, type Planning } from './changes';

/** Whether two commits disagree on what binds `lead` to the modules that go with it. Null where git can't tell. */
export function breaksBond(
  planning: Planning,
  cluster: ClusterState,
  lead: string,
  [a, b]: [string, string],
): boolean | null {
  const { facts, settings } = planning;
  const { goesWithOn } = moduleFacts(lead, settings.modules);
  const change = moduleChange(planning, cluster, lead, a, b);
  if (goesWithOn.length === 0 || change?.versions.length)
    return change && change.change === 'unknown' ? null : !!change;
  if (isSameCommit(a, b)) return false;
  const [before, after] = [a, b].map((commit) => {
    const config = facts?.config(commit);
    if (!facts || config?.state !== 'known') return null;
    const values = goesWithOn.map((key) => keyValues(config.value, facts.namesOf(cluster.id), key));
    return JSON.stringify(values.map(({ own, fallback }) => own ?? fallback));
  });
  return before && after ? before !== after : null;
}

/** Adds the modules that must go with these, each with its commit, and puts all in the order of a deploy. */
export function withCompanions(
  planning: Planning,
  cluster: ClusterState,
  wanted: ReadonlyMap<string, string>,
): Map<string, string> {
  const targets = new Map(wanted);
  const deployed = cluster.cells.map(({ module }) => module).filter((module) => commitOn(cluster, module));
  for (const lead of deployed) {
    const { goesWith } = moduleFacts(lead, planning.settings.modules);
    const group = [lead, ...deployed.filter((module) => goesWith.some((name) => fitsName(name, module)))];
    // To deploy a module again as it last completed moves nothing.
    const moves = (module: string): boolean => {
      const { good, latest } = cellOf(cluster, module) ?? {};
      return (
        targets.has(module) && [good, latest].some((one) => !isSameCommit(one?.commit ?? '', targets.get(module) ?? ''))
      );
    };
    const commit = targets.get(group.find(moves) ?? '');
    for (const module of commit && group.length > 1 ? group : []) {
      const otherwise = targets.get(module) ?? commitOn(cluster, module) ?? '';
      if (commit && breaksBond(planning, cluster, lead, [otherwise, commit]) !== false) targets.set(module, commit);
    }
  }
  const order = cluster.cells.map(({ module }) => module);
  const placeOf = (module: string): number => (order.includes(module) ? order.indexOf(module) : order.length);
  return new Map([...targets].sort(([a], [b]) => placeOf(a) - placeOf(b)));
}
