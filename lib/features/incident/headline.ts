import { deployerOf, type Run } from '@/lib/core/audit-log/run';
import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import type { RichText } from '@/lib/core/document/rich-text';
import { capitalized, listed, numberWord, spelled } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';

export interface Counts {
  deploys: Run[];
  /** Of those, the ones that failed within the window. */
  failed: Run[];
  /** The clusters whose tests failed within it. */
  testsFailed: string[];
}

export function incidentHeading({ deploys, failed, testsFailed }: Counts): string {
  const tests = testsFailed.length > 0 ? ` Tests failed on ${listed(testsFailed, 2)}.` : '';
  if (deploys.length === 0) return `No deploy is on record in this window.${tests}`;
  const clusters = [...new Set(deploys.map(({ cluster }) => cluster))];
  const where = clusters.length === 1 ? clusters.join() : spelled(clusters.length, 'cluster');
  const silent = deploys.filter(({ status }) => status === 'stale' || status === 'abandoned');
  const clause = ({ length }: Run[], verb: string): string[] =>
    length > 0 ? [`${deploys.length === 1 ? 'it' : numberWord(length)} ${verb}`] : [];
  const ends = [...clause(failed, 'failed'), ...clause(silent, 'never finished')];
  const outcome = ends.length > 1 ? `: ${listed(ends)}` : ends.map((end) => `, and ${end}`).join('');
  return `${capitalized(spelled(deploys.length, 'deploy'))} ran on ${where}${outcome}.${tests}`;
}

/** When, and who. */
export function incidentLead({ from, to }: TimeRange, { deploys }: Counts, isIncomplete: boolean): RichText {
  const people = [...new Set(deploys.map(deployerOf))];
  return [
    `From ${formatUtc(from)} to ${formatUtc(to)}.`,
    people.length > 0 ? ` Deployed by ${listed(people, 6)}.` : '',
    isIncomplete ? ' History has gaps, so more may have happened.' : '',
  ];
}
