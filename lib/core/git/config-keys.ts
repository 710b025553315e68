import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { listedKey, runnerPlaceKey } from '@/lib/core/catalogue/derived-keys';
import { compareText } from '@/lib/core/collections/lists';
import { remember } from '@/lib/core/collections/remember';
import { type RunnerHost, runnerPlaces } from './runner-places';

export type ClusterNames = Pick<ClusterSpec, 'id' | 'aliases' | 'clusterName'>;

export interface KeyChange {
  /** Dotted, such as `arc.chart_version`. */
  key: string;
  /** As JSON; null where the key isn't set. */
  before: string | null;
  after: string | null;
}

const SECTIONS_TAKEN_WHOLE = ['arc-runners', 'access_config'];
const KEYS_WITHOUT_DEFAULT = ['pause_runners', 'proactive_capacity_max', 'capacity_aware_age_threshold_seconds'];

const SECRET_KEY = /(password|passwd|token|secret|credentials?|(api|access|private|secret)[_-]?key)$/i;

/** It stands for a secret's value. */
export const HIDDEN = '(hidden)';

export const isSecretKey = (key: string): boolean => SECRET_KEY.test(key);

type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function field(value: unknown, name: string): unknown {
  return isMapping(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

/** The name of the cluster's block. An older file may know the cluster by a former id. */
export function idIn(document: unknown, { id, aliases, clusterName }: ClusterNames): string | undefined {
  const clusters = field(document, 'clusters');
  const named = [id, ...aliases].find((name) => field(clusters, name) !== undefined);
  if (named !== undefined || clusterName === null || !isMapping(clusters)) return named;
  const namesakes = Object.keys(clusters).filter((name) => field(clusters[name], 'cluster_name') === clusterName);
  return namesakes.length === 1 ? namesakes[0] : undefined;
}

/** The ids of a clusters file. */
export function clustersIn(document: unknown): string[] {
  const clusters = field(document, 'clusters');
  return isMapping(clusters) ? Object.keys(clusters) : [];
}

export function listsCluster(document: unknown, cluster: ClusterNames): boolean {
  return blockOf(document, cluster) !== undefined;
}

function blockOf(document: unknown, cluster: ClusterNames): unknown {
  return field(field(document, 'clusters'), idIn(document, cluster) ?? '');
}

function listIn(block: unknown): string[] | null {
  const modules = field(block, 'modules');
  return Array.isArray(modules) ? modules.map(String) : null;
}

/** A cluster's `modules`; null where the file doesn't have the cluster, or gives it no list. */
export function listedModules(document: unknown, cluster: ClusterNames): string[] | null {
  return listIn(blockOf(document, cluster));
}

const placesByDocument = new WeakMap<Mapping, ReturnType<typeof runnerPlaces>>();

function placesOf(document: unknown, cluster: ClusterNames): Map<string, string> | undefined {
  const clusters = field(document, 'clusters');
  if (!isMapping(clusters)) return undefined;
  const hostOf = ([id, block]: [string, unknown]): RunnerHost => {
    const prefix = JSON.stringify(field(field(block, 'arc-runners'), 'runner_name_prefix') ?? '');
    return { id, modules: listIn(block) ?? [], prefix };
  };
  const places = remember(placesByDocument, clusters, () => runnerPlaces(Object.entries(clusters).map(hostOf)));
  return places.get(idIn(document, cluster) ?? '');
}

/** The order of a mapping's keys means nothing, also inside a list. */
function canonical(value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => canonical(item));
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).sort(([a], [b]) => compareText(a, b));
  return Object.fromEntries(entries.map(([name, item]) => [name, canonical(item)]));
}

/** Each leaf of `block`, else that of `defaults`, as JSON. */
function leavesOf(block: unknown, defaults: unknown): Map<string, string> {
  const leaves = new Map<string, string>();
  const visit = (own: unknown, fallback: unknown, path: string[]): void => {
    const value = own ?? fallback;
    if (value === undefined || value === null) return;
    if (!isMapping(value)) {
      leaves.set(path.join('.'), JSON.stringify(canonical(value)));
      return;
    }
    const names = new Set([...Object.keys(value), ...(isMapping(fallback) ? Object.keys(fallback) : [])]);
    for (const name of names) visit(field(own, name), field(fallback, name), [...path, name]);
  };
  visit(block, defaults, []);
  return leaves;
}

/** Every value that the cluster gets: its own, else that of `defaults`, leaf by leaf as most deploy scripts do. */
export function resolvedKeys(document: unknown, cluster: ClusterNames): Map<string, string> {
  const keys = leavesOf(blockOf(document, cluster), field(document, 'defaults'));
  keys.delete('modules');
  for (const module of listedModules(document, cluster) ?? []) keys.set(listedKey(module), '"listed"');
  for (const [module, place] of placesOf(document, cluster) ?? []) keys.set(runnerPlaceKey(module), `"${place}"`);
  return keys;
}

/** The scripts take these whole from the cluster's block: what it leaves out, `defaults` don't fill in. */
function unmergedKeys(document: unknown, cluster: ClusterNames): Map<string, string> {
  const [block, defaults] = [blockOf(document, cluster), field(document, 'defaults')];
  const taken = [
    ...SECTIONS_TAKEN_WHOLE.map((key) => [key, field(block, key) ?? field(defaults, key)]),
    ...KEYS_WITHOUT_DEFAULT.map((key) => [key, field(block, key)]),
  ];
  return leavesOf(Object.fromEntries(taken), null);
}

/** The keys that resolve differently for one cluster in two versions of clusters.yaml. */
export function changedKeys(before: unknown, after: unknown, cluster: ClusterNames): KeyChange[] {
  const changes = new Map<string, KeyChange>();
  for (const read of [resolvedKeys, unmergedKeys]) {
    const [was, is] = [read(before, cluster), read(after, cluster)];
    for (const key of [...was.keys(), ...is.keys()]) {
      if (was.get(key) !== is.get(key))
        changes.set(key, { key, before: was.get(key) ?? null, after: is.get(key) ?? null });
    }
  }
  return [...changes.values()].sort((a, b) => compareText(a.key, b.key));
}

export function withoutSecret(change: KeyChange): KeyChange {
  const { key, before, after } = change;
  return isSecretKey(key) ? { key, before: before && `"${HIDDEN}"`, after: after && `"${HIDDEN}"` } : change;
}

/** A name may itself hold dots. */
function valueAt(block: unknown, key: string): unknown {
  if (!isMapping(block) || Object.hasOwn(block, key)) return field(block, key);
  const name = Object.keys(block).find((one) => isUnderKey(key, one));
  return name === undefined ? undefined : valueAt(block[name], key.slice(name.length + 1));
}

/** What a cluster's own block sets a dotted key to, and what `defaults` do. */
export function keyValues(document: unknown, cluster: ClusterNames, key: string): { own: unknown; fallback: unknown } {
  return { own: valueAt(blockOf(document, cluster), key), fallback: valueAt(field(document, 'defaults'), key) };
}

/** A cluster overrides a key at the top of `defaults` under `base`, so both spellings are one setting. */
export const settingOf = (key: string): string => key.replace(/^base\./, '');

/** What the deploy scripts take for a key, and whether the cluster's own block decides that. */
export function effectiveValue(
  document: unknown,
  cluster: ClusterNames,
  key: string,
): { value: unknown; isOwn: boolean } {
  const block = blockOf(document, cluster);
  const own = valueAt(block, `base.${settingOf(key)}`) ?? valueAt(block, settingOf(key)) ?? null;
  const isOwn =
    own !== null ||
    (block !== undefined && KEYS_WITHOUT_DEFAULT.includes(key)) ||
    SECTIONS_TAKEN_WHOLE.some((section) => isUnderKey(key, section) && field(block, section));
  const defaults = field(document, 'defaults');
  return { value: isOwn ? own : (valueAt(defaults, key) ?? valueAt(defaults, settingOf(key)) ?? null), isOwn };
}

export function isUnderKey(key: string, parent: string): boolean {
  return key === parent || key.startsWith(`${parent}.`);
}
