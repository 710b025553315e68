import { isDated, isSeen } from '@/lib/core/catalogue/cluster';
import { plainText, type RichText } from '@/lib/core/document/rich-text';
import { differsFromMain } from '@/lib/core/fleet/drift';
import type { Cell, Fleet } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import { spelled } from '@/lib/core/text/words';
import { formatAge } from '@/lib/core/time/time';
import { rowsIn, versionDifferences } from '@/lib/core/versions/differences';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { againstStaging } from './against-staging';
import { moduleNames, type ParityAnswer, spread } from './parity-words';

export interface ParityNeeds {
  repository: Repository;
  versions: FleetVersions;
}

/** Prod is deployed from main, so this also speaks for the modules that have no staging. Those are named first. */
function againstMain(fleet: Fleet, afterProd: boolean): ParityAnswer {
  const prod = fleet.clusters.filter(({ environment }) => environment === 'prod');
  const seen = (prod.length ? prod : fleet.clusters).filter((cluster) => isSeen(cluster, fleet));
  const cells = seen.flatMap((cluster) => cluster.cells).filter(({ state }) => state !== 'removed');
  if (!fleet.main || !cells.some(({ main }) => main)) return { words: [], unclear: [] };
  const isClear = ({ state, main }: Cell): boolean => state !== 'unknown' && main?.drift !== 'unknown';
  const unclear = cells.filter((cell) => !isClear(cell));
  const differing = cells
    .filter((cell) => isClear(cell) && (!cell.good || differsFromMain(cell)))
    .sort((a, b) => Number(b.unstaged) - Number(a.unstaged));
  const how = differing.every(({ main }) => !main || main.drift === 'behind') ? 'behind' : 'differs';
  const calm = unclear.length === cells.length ? 'unknown' : unclear.length ? 'no difference found' : 'up to date';
  const { sha, committedAt } = fleet.main;
  const words: RichText = [
    ` ${prod.length && !afterProd ? 'Prod against' : 'Against'} main (`,
    { commit: sha },
    `, ${formatAge(committedAt, fleet.asOf)} old): `,
    ...(differing.length ? [`${how} in `, ...moduleNames(differing)] : [calm]),
    '.',
  ];
  return { words, unclear };
}

/** Until git has answered, every other commit would count as a difference. */
function awaitsGit({ main, clusters }: Fleet, { status }: Repository): boolean {
  const isOpen = (cell: Cell): boolean => cell.drift === 'different' || cell.main?.drift === 'different';
  return status.state === 'opening' || (main !== null && clusters.some(({ cells }) => cells.some(isOpen)));
}

/** How prod stands to staging and to main, whatever baseline the matrix was given. Only real differences count. */
export function parityHeadline(moment: FleetMoment, { repository, versions }: ParityNeeds): RichText {
  const fleet = moment.fleet();
  const [inProd, inStaging] = [rowsIn('prod', versions, moment), rowsIn('staging', versions, moment)];
  const toStaging = againstStaging(fleet, repository, versionDifferences(inProd, inStaging));
  // "Against main" needs no subject after one sentence about prod.
  const answers = [toStaging, againstMain(fleet, /^Prod [^.]*\.$/.test(plainText(toStaging.words)))];
  if (awaitsGit(fleet, repository) || [...inProd, ...inStaging].some(({ pending }) => pending)) {
    return ["Git hasn't answered yet how prod stands to staging and main."];
  }
  const unclear = answers.flatMap((answer) => answer.unclear);
  const dated = fleet.clusters.filter((cluster) => isSeen(cluster, fleet) && isDated(cluster, fleet)).length;
  return [
    ...answers.flatMap(({ words }) => words),
    ...(unclear.length ? [` We can't tell for ${spread(unclear)}.`] : []),
    ...(dated ? [` That rests on older data for ${spelled(dated, 'cluster')}.`] : []),
  ];
}
