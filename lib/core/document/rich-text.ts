import { shortCommit } from '@/lib/core/git/commit';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { type AnyStatus, statusWord } from './status-words';

/** `href` is a path of ours, or a web address. */
export interface LinkSpan {
  href: string;
  label: string;
}

/** A stretch of running text. A string is only ever text: no renderer takes markup from it. */
export type Span =
  | string
  | LinkSpan
  | { strong: string }
  | { muted: string }
  | { code: string }
  /** A label that asks for a look, such as a side branch's name. */
  | { chip: string }
  | { commit: string; info?: CommitInfo | null }
  /** A page leaves out today's date unless the time is `whole`. Only a page shows its `age`, since a file is read later. */
  | { time: Seconds; href?: string; whole?: boolean; age?: boolean }
  | { status: AnyStatus; words?: string; href?: string };

export type RichText = Span[];

export function spanText(span: Span): string {
  if (typeof span === 'string') return span;
  if ('label' in span) return span.label;
  if ('commit' in span) return shortCommit(span.commit);
  if ('time' in span) return formatUtc(span.time);
  if ('status' in span) return span.words ?? statusWord(span.status);
  return 'strong' in span ? span.strong : 'muted' in span ? span.muted : 'code' in span ? span.code : span.chip;
}

/** Empty for a span that is no link. */
export const hrefOf = (span: Span): string => (typeof span === 'object' && 'href' in span && span.href) || '';

export function plainText(text: RichText): string {
  return text.map(spanText).join('');
}

/** For our own messages, which set a command between backticks. */
export function withCommands(message: string): RichText {
  return message.split(/`([^`]+)`/).flatMap((part, n): RichText => (n % 2 ? [{ code: part }] : part ? [part] : []));
}

/** `a, b and c` */
export function spansInWords(spans: RichText): RichText {
  return spans.flatMap((span, n) => (n ? [n < spans.length - 1 ? ', ' : ' and ', span] : [span]));
}

/** `a, b, c and 4 more` */
export function spansListed(spans: RichText, most = Infinity): RichText {
  const shown = spans.slice(0, spans.length > most + 1 ? most : undefined);
  const rest = spans.length > shown.length ? [{ muted: ` and ${spans.length - shown.length} more` }] : [];
  return [...shown.flatMap((span, n) => (n ? [', ', span] : [span])), ...rest];
}
