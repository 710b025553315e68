import type { Step } from '@/lib/core/audit-log/progress';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import type { RichText } from './rich-text';

/** One thing that stands above the matrix. */
export interface AttentionCard {
  key: string;
  kind: 'failed' | 'broken' | 'running' | 'waiting' | 'stale' | 'finding' | 'lost';
  title: string;
  lines: { text: RichText; href?: string }[];
  link: { href: string; label: string };
  /** The plan that puts it right. */
  todo?: PlanStep[];
  /** A POST to each acknowledges what it tells of. */
  acknowledgeUrls?: string[];
  /** A full deploy's progress. */
  steps: Pick<Step, 'module' | 'status'>[];
}

/** A problem that has receded: a line, where it had a card. */
export interface AcknowledgedNote {
  title: string;
  href: string;
  /** Who, when and why. It holds what someone typed. */
  words: string;
  /** Where a DELETE undoes it; null in the past. */
  undoUrl: string | null;
}

export function noteSentence({ title, words }: AcknowledgedNote): string {
  return `${title}. ${words}`;
}

export interface Cards {
  kind: 'cards';
  cards: AttentionCard[];
  acknowledged: AcknowledgedNote[];
  most?: number;
  leftOut?: number;
  /** They speak for the whole fleet, so they stand above the filters, with all but the first few folded. */
  banner?: boolean;
}
