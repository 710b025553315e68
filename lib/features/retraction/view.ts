import type { Corrections } from '@/lib/adapters/archive/corrections';
import type { Retraction } from '@/lib/core/audit-log/provenance';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { shellWord } from '@/lib/core/text/shell';
import { counted } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';

export interface CorrectionsView {
  cluster: string;
  /** Newest first, as are the retractions. */
  imports: { id: number; text: string }[];
  canUndo: boolean;
  retractions: { id: number; text: string; command: string }[];
}

export function namesOf({ memory: { spec } }: KnownCluster): string[] {
  return [spec.id, ...spec.aliases];
}

function inWords({ records, what, madeAt, undoes }: Retraction): string {
  const count = counted(records, 'record');
  const when = formatUtc(madeAt);
  return undoes === null
    ? `${count} ${what}, retracted at ${when}.`
    : `Import ${undoes}, of ${count}, undone at ${when}.`;
}

/** Those that haven't been restored. */
export function retractionLines(corrections: Corrections, known: KnownCluster): CorrectionsView['retractions'] {
  return namesOf(known)
    .flatMap((name) => corrections.retractionsOf(name))
    .filter(({ restoredAt }) => restoredAt === null)
    .sort((a, b) => b.id - a.id)
    .map((one) => ({
      id: one.id,
      text: inWords(one),
      command: `deploy-audit restore ${shellWord(one.cluster)} ${one.id}`,
    }));
}

export function importLines(corrections: Corrections, known: KnownCluster): CorrectionsView['imports'] {
  return namesOf(known)
    .flatMap((name) => corrections.importsOf(name))
    .filter(({ undone }) => !undone)
    .sort((a, b) => b.id - a.id)
    .map(({ id, records, takenAt, importedAt }) => ({
      id,
      text: `${counted(records, 'record')} as of ${formatUtc(takenAt)}, imported at ${formatUtc(importedAt)}.`,
    }));
}
