import { type Block, list, section } from '@/lib/core/document/document';
import type { Corrections } from '@/lib/adapters/archive/corrections';
import type { Retraction } from '@/lib/core/audit-log/provenance';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { shellWord } from '@/lib/core/text/shell';
import { counted } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';

export interface ImportList {
  cluster: string;
  /** Newest first. */
  imports: { id: number; text: string }[];
  canUndo: boolean;
}

export function namesOf({ memory: { spec } }: KnownCluster): string[] {
  return [spec.id, ...spec.aliases];
}

/** `8 records and 1 CI job` */
export function amountOf({ records, jobs }: Pick<Retraction, 'records' | 'jobs'>): string {
  if (jobs === 0) return counted(records, 'record');
  return `${records > 0 ? `${counted(records, 'record')} and ` : ''}${counted(jobs, 'CI job')}`;
}

function inWords(retraction: Retraction): string {
  const { what, madeAt, undoes } = retraction;
  const count = amountOf(retraction);
  const when = formatUtc(madeAt);
  return undoes === null
    ? `${count} ${what}, retracted at ${when}.`
    : `Import ${undoes}, of ${count}, undone at ${when}.`;
}

/** Those that haven't been restored. */
export function retractionLines(
  corrections: Corrections,
  known: KnownCluster,
): { id: number; text: string; line: string }[] {
  return namesOf(known)
    .flatMap((name) => corrections.retractionsOf(name))
    .filter(({ restoredAt }) => restoredAt === null)
    .sort((a, b) => b.id - a.id)
    .map((one) => ({
      id: one.id,
      text: inWords(one),
      line: `deploy-audit restore ${shellWord(one.cluster)} ${one.id}`,
    }));
}

function importLines(corrections: Corrections, known: KnownCluster): ImportList['imports'] {
  return namesOf(known)
    .flatMap((name) => corrections.importsOf(name))
    .filter(({ undone }) => !undone)
    .sort((a, b) => b.id - a.id)
    .map(({ id, records, takenAt, importedAt }) => ({
      id,
      text: `${counted(records, 'record')} as of ${formatUtc(takenAt)}, imported at ${formatUtc(importedAt)}.`,
    }));
}

/** The past has no imports to undo, but what was retracted is missing from it too. */
export function correctionSections(
  corrections: Corrections,
  known: KnownCluster,
  past: boolean,
  canUndo: boolean,
): Block[] {
  const imports = past ? [] : importLines(corrections, known);
  const data: ImportList = { cluster: known.memory.spec.id, imports, canUndo };
  const steps = retractionLines(corrections, known).map(({ id, text, line }) => ({
    purpose: `Retraction ${id}. ${text} To restore it, with the server's \`--data\`:`,
    line,
  }));
  const onPaper = (): Block[] => [list(imports.map(({ id, text }) => ({ name: `Import ${id}`, text: [text] })))];
  return [
    section(
      { title: 'Imports', aside: ['Newest first'], width: 'half' },
      imports.length > 0 && { kind: 'custom', name: 'imports', data, onPaper },
    ),
    section(
      { title: 'Retracted records', aside: ['Nothing is deleted'], width: 'half' },
      { kind: 'commands', changeCluster: false, steps },
    ),
  ];
}
