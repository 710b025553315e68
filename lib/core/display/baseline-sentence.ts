import { groupBy } from '@/lib/core/collections/lists';
import { differs, isUnclear } from '@/lib/core/fleet/drift';
import type { Cell } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { versionParity } from '@/lib/core/versions/differences';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { capitalized, listed, numberWord, spelled } from '@/lib/core/text/words';

/** How many of these cells hold their baseline's version. `per` is what tells them apart. */
export function baselineSentence(
  cells: Cell[],
  per: 'module' | 'cluster',
  versions: FleetVersions,
  moment: FleetMoment,
): string {
  // The same files can give another version, such as a runner image, and the matrix's answer names those too.
  const { differences, split } = versionParity(versions, moment);
  const apart = groupBy([...differences, ...split], ({ row }) => `${row.cluster} ${row.module}`);
  const otherVersions = ({ cluster, module }: Cell): string[] =>
    (apart.get(`${cluster} ${module}`) ?? []).map(({ row }) => row.label);
  const current = cells.filter(({ state }) => state !== 'removed');
  const named = (holds: (cell: Cell) => boolean): string[] => current.filter(holds).map((cell) => cell[per]);
  const isApart = (cell: Cell): boolean => !isUnclear(cell) && (differs(cell) || otherVersions(cell).length > 0);
  const differing = current
    .filter(isApart)
    .map((cell) => (differs(cell) ? cell[per] : `${cell[per]} (${otherVersions(cell).join(', ')})`));
  // No cluster before this one has such a module, so there is nothing that it could match.
  const isOwn = (cell: Cell): boolean => per === 'module' && cell.drift === 'baseline';
  const own = named(isOwn);
  const matching = named((cell) => !isUnclear(cell) && cell.drift !== null && !isApart(cell) && !isOwn(cell));
  const [unclear, undeployed] = [named(isUnclear), named((cell) => !isUnclear(cell) && !cell.good)];
  const brief = (names: string[]): string => (names.length > 3 ? spelled(names.length, per) : listed(names));
  if (per === 'module' && current.every(({ drift }) => drift === 'baseline')) {
    return 'It is the baseline: the other clusters are compared with it.';
  }
  const all = matching.length === current.length && matching.length > 1;
  const holders = all ? `All ${numberWord(matching.length)} ${per}s` : capitalized(spelled(matching.length, per));
  const sentences = [
    matching.length && `${holders} ${matching.length > 1 ? 'match' : 'matches'} the baseline.`,
    differing.length &&
      `${differing.length > 3 ? capitalized(brief(differing)) : brief(differing)} ${differing.length > 1 ? 'differ' : 'differs'}.`,
    own.length && `It is itself the baseline for ${brief(own)}.`,
    undeployed.length && `There is no good version for ${brief(undeployed)}.`,
    unclear.length && `We can't tell for ${brief(unclear)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
