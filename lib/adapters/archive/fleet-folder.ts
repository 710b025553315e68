import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { log } from '@/lib/adapters/log/log';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { UsageError } from '@/lib/core/errors/errors';
import { archiveFileIn, inspect, openForReading } from './archive-file';
import { ClusterTable } from './cluster-table';

/** Where `serve` keeps its files when it is given no `--data`. */
export function defaultDataDir(): string {
  const base = [process.env.XDG_DATA_HOME, process.env.LOCALAPPDATA].find((dir) => dir && isAbsolute(dir));
  return join(base ?? join(homedir(), '.local', 'share'), 'osdc-deploy-audit');
}

// Without `--data`, each fleet has a folder of its own: the first one the default folder, and each later one a folder
// in that. A file in each says whose it is.

/** The clusters that the configuration lists, if any, and the file that does. */
interface Listing {
  clusters: ClusterSpec[];
  listedIn?: string;
}

interface SourceFlags {
  dumps?: string;
  kubeconfig?: string;
  allContexts?: boolean;
}

const OWNER_FILE = 'fleet';
const LATER_FLEETS = 'fleets';

export function dataDirOf(listing: Listing, flags: SourceFlags): string {
  const [first, fleet] = [defaultDataDir(), nameOf(listing, flags)];
  const own = join(first, LATER_FLEETS, createHash('sha256').update(fleet).digest('hex').slice(0, 12));
  if (ownerOf(own)) return own;
  if (!ownerOf(first)) {
    if (!mayTakeOver(first, listing, flags)) return beginAnother(own, fleet);
    claim(first, fleet);
  }
  return (ownerOf(first) ?? fleet) === fleet ? first : beginAnother(own, fleet);
}

/** For the commands that read no source, and so can't tell which fleet is meant. */
export function onlyDataDir(): string {
  const [only = defaultDataDir(), ...others] = foldersInUse();
  if (!others.length) return only;
  throw new UsageError(`Several fleets have an archive. Choose one:${choices()}`);
}

/** Empty if the cluster's entry doesn't say where it is. */
function placeOf({ clusterName, region, context }: ClusterSpec): string {
  return [clusterName, region, context].filter(Boolean).join(' ');
}

/** A fleet is known by its clusters file. Unless that says where the clusters are, its sources count as well. */
function nameOf({ clusters, listedIn = '' }: Listing, { dumps, kubeconfig, allContexts }: SourceFlags): string {
  // Every pipe has the same few paths.
  const isPipe = /^\/(dev|proc)\//.test(listedIn);
  const file = isPipe ? clusters.map((spec) => `${spec.id} ${placeOf(spec)}`.trim()).join(', ') : resolve(listedIn);
  if (clusters.some(placeOf)) return file;
  const contexts = kubeconfig ?? process.env.KUBECONFIG;
  const isLive = allContexts || (clusters.length > 0 && !dumps);
  const live = isLive && (contexts ? resolve(contexts) : '~/.kube/config');
  return [clusters.length > 0 && file, dumps && resolve(dumps), live].filter(Boolean).join(' with ');
}

function beginAnother(dir: string, fleet: string): string {
  log.warn(`${fleet} is a new fleet, and gets an archive of its own. To go on with another one:${choices()}`);
  claim(dir, fleet);
  return dir;
}

function foldersInUse(): string[] {
  const later = join(defaultDataDir(), LATER_FLEETS);
  const folders = existsSync(later) ? readdirSync(later).map((name) => join(later, name)) : [];
  return [defaultDataDir(), ...folders].filter((dir) => existsSync(archiveFileIn(dir)));
}

function choices(): string {
  return foldersInUse()
    .map((dir) => `\n  --data ${dir}  (${ownerOf(dir) ?? 'from an earlier release'})`)
    .join('');
}

function ownerOf(dir: string): string | null {
  const file = join(dir, OWNER_FILE);
  return (existsSync(file) && readFileSync(file, 'utf8').trimEnd()) || null;
}

function claim(dir: string, fleet: string): void {
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    writeFileSync(join(dir, OWNER_FILE), `${fleet}\n`, { flag: 'wx' });
  } catch {
    // Either another server was quicker, or the disk refuses writes, of which the archive warns.
  }
}

/** An archive of 0.2.0 or before names no owner. It goes to the first fleet that fits what it remembers. */
function mayTakeOver(dir: string, { clusters }: Listing, { dumps }: SourceFlags): boolean {
  const file = archiveFileIn(dir);
  inspect(file);
  if (!existsSync(file)) return true;
  const database = openForReading(file);
  try {
    if (database.pragma('user_version') === 0) return true;
    const known = new Map(new ClusterTable(database).all());
    if (clusters.some(placeOf)) {
      const fits = clusters.flatMap((spec) => {
        const before = [spec.id, ...spec.aliases].map((name) => known.get(name)?.spec).find(Boolean);
        return before ? [placeOf(before) === placeOf(spec)] : [];
      });
      // A cluster may have been rebuilt elsewhere since the last start, but hardly half of them.
      return !known.size || fits.filter(Boolean).length > fits.length / 2;
    }
    const query = `SELECT json ->> '$' AS source FROM terms WHERE json LIKE '"file:%' OR json LIKE '"context:%'`;
    const sources = database.all<{ source: string }>(query).map(({ source }) => source);
    const isOurs = (source: string): boolean =>
      dumps ? dirname(source) === `file:${resolve(dumps)}` : source.startsWith('context:');
    return sources.length ? sources.some(isOurs) : [...known.values()].every(({ spec }) => !placeOf(spec));
  } finally {
    database.close();
  }
}
