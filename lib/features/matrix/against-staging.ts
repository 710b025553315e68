import { isSeen } from '@/lib/core/catalogue/cluster';
import type { RichText } from '@/lib/core/document/rich-text';
import { differs, isUnclear, withDrift } from '@/lib/core/fleet/drift';
import type { Cell, ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { listed, spelled } from '@/lib/core/text/words';
import type { VersionDifference } from '@/lib/core/versions/differences';
import { moduleNames, type ParityAnswer, spread } from './parity-words';

interface Tally {
  matching: number;
  differing: Cell[];
  unclear: Cell[];
  /** Their module has no version on the other side. */
  alone: Cell[];
}

/** How the cells of `clusters` stand to the baselines in `reference`. */
function tally(clusters: ClusterState[], reference: ClusterState[]): Tally {
  const [comparable, doubtful] = [new Set<string>(), new Set<string>()];
  for (const { cells } of reference) {
    for (const cell of cells) {
      if (cell.state === 'unknown' ? cell.good : cell.drift === 'unknown') doubtful.add(cell.module);
      else if (cell.drift === 'baseline') comparable.add(cell.module);
    }
  }
  const result: Tally = { matching: 0, differing: [], unclear: [], alone: [] };
  for (const { cells } of clusters) {
    for (const cell of cells) {
      if (cell.state === 'removed') continue;
      if (!comparable.has(cell.module)) {
        (doubtful.has(cell.module) ? result.unclear : result.alone).push(cell);
      } else if (isUnclear(cell)) result.unclear.push(cell);
      else if (!cell.good || differs(cell)) result.differing.push(cell);
      else if (cell.drift !== 'baseline') result.matching++;
    }
  }
  return result;
}

function howItDiffers({ good, flags, drift, behind, ahead }: Cell): string {
  if (!good) return 'has no good deploy there';
  if (flags.includes('rollback')) return 'was rolled back';
  if (flags.includes('off-main')) return 'runs a branch';
  if (drift === 'behind' && behind) return `is ${spelled(behind, 'commit')} behind`;
  if (drift === 'ahead' && ahead) return `is ${spelled(ahead, 'commit')} ahead`;
  return drift === 'different' ? 'is at another commit' : drift === 'diverged' ? 'has diverged' : `is ${drift}`;
}

/** `versions` names those that differ in modules that are otherwise the same. */
function verdict(
  { differing, unclear, alone }: Tally,
  subject: string,
  reference: string,
  versions: string[],
): RichText {
  const scope = unclear.length ? ' wherever we can compare' : alone.length ? ' in the modules that both run' : '';
  if (differing.length <= 1 && !versions.length) {
    const exceptions = differing.flatMap((cell): RichText => {
      return [', except ', { strong: cell.module }, ` on ${cell.cluster}, which ${howItDiffers(cell)}`];
    });
    return [`${subject} matches ${reference}${scope}`, ...exceptions, '.'];
  }
  // With no repository to ask, another commit may well hold the same module.
  const how = differing.some(({ drift }) => drift === 'different') ? ' by commit' : '';
  const inVersions: RichText = [
    differing.length ? ', and in the ' : 'the ',
    { strong: listed(versions, 3) },
    ' version',
  ];
  return [
    `${subject} differs from ${reference}${how} in `,
    ...(differing.length ? moduleNames(differing) : []),
    ...(versions.length ? inVersions : []),
    '.',
  ];
}

function subjectOf(name: string, all: ClusterState[], seen: ClusterState[]): string {
  return seen.length === all.length ? name : `${name} (${seen.length} of ${all.length} read)`;
}

/** Their drift against each other. It is the fleet's own, unless a cluster that is left out gave a baseline. */
function measuredAmong(clusters: ClusterState[], fleet: Fleet, repo: RepoFacts): ClusterState[] {
  const among = new Set(clusters);
  const gaveBaseline = (other: ClusterState): boolean =>
    !among.has(other) && other.cells.some(({ drift }) => drift === 'baseline');
  return fleet.clusters.some(gaveBaseline) ? withDrift(clusters, null, repo) : clusters;
}

const saying = (words: string): ParityAnswer => ({ words: [words], unclear: [] });

/** Where there is no staging or no prod, it says whether the clusters match each other. */
export function againstStaging(fleet: Fleet, repo: RepoFacts, versions: VersionDifference[]): ParityAnswer {
  const inEnvironment = (name: string): ClusterState[] => fleet.clusters.filter((c) => c.environment === name);
  const seenOf = (clusters: ClusterState[]): ClusterState[] => clusters.filter((cluster) => isSeen(cluster, fleet));
  const [staging, prod] = [inEnvironment('staging'), inEnvironment('prod')];

  if (!staging.length || !prod.length) {
    const columns = measuredAmong(seenOf(fleet.clusters), fleet, repo);
    if (columns.length < 2) return saying('There is no second readable cluster to compare with.');
    const result = { ...tally(columns, columns), alone: [] };
    if (!result.matching && !result.differing.length)
      return saying('No two clusters have a version on record to compare.');
    return { ...result, words: verdict(result, subjectOf('The fleet', fleet.clusters, columns), 'the baseline', []) };
  }
  const blind = seenOf(staging).length ? (seenOf(prod).length ? null : 'prod') : 'staging';
  if (blind) return saying(`No ${blind} cluster can be read, so we can't tell whether prod matches staging.`);

  const measured = measuredAmong(seenOf([...staging, ...prod]), fleet, repo);
  const [inStaging, inProd] = [measured.slice(0, seenOf(staging).length), measured.slice(seenOf(staging).length)];
  const result = tally(inProd, inStaging);
  if (!result.matching && !result.differing.length)
    return saying('Prod and staging have no version on record to compare.');
  // Where the module itself differs, its versions are no news.
  const known = new Set(result.differing.map(({ cluster, module }) => `${cluster} ${module}`));
  const further = versions.filter(({ row }) => !known.has(`${row.cluster} ${row.module}`)).map(({ row }) => row.label);
  const words = verdict(result, subjectOf('Prod', prod, inProd), 'staging', [...new Set(further)]);
  const lagging = tally(inStaging, inStaging).differing.filter(({ good }) => good);
  const isSplit = lagging.length > 0 && result.differing.length + further.length === 0;
  return { ...result, words: isSplit ? [...words, ` Staging itself differs in ${spread(lagging)}.`] : words };
}
