import { statusWord } from '@/lib/core/display/status-words';
import type { StoryEntry, StorySection } from '@/lib/core/display/story';
import type { RichText, Span } from '@/lib/core/document/rich-text';
import { shortCommit } from '@/lib/core/git/commit';
import { formatUtc } from '@/lib/core/time/time';
import type { Panel, TextPiece } from './picture';
import { piecesOf, statusPieces } from './pieces';
import { type Block, type Inline, listOf, section, type Text } from './report';

// How a section of a run's story reads on paper, where times are whole and nothing can be hovered over.

type Url = (path: string) => string;

/** Of a list, which a picture has little room for. Named facts are all shown. */
const MOST_ITEMS = 6;

export function inlineOf(part: Span, url: Url): Inline {
  if (typeof part === 'string' || 'strong' in part || 'code' in part) return part;
  if ('muted' in part) return part.muted;
  if ('chip' in part) return part.chip;
  if ('time' in part) return formatUtc(part.time);
  if ('label' in part) return { href: part.href.startsWith('/') ? url(part.href) : part.href, label: part.label };
  if ('status' in part) {
    const label = part.words ?? statusWord(part.status);
    return part.href ? { href: url(part.href), label } : label;
  }
  const label = { code: shortCommit(part.commit) };
  return part.info?.links ? { href: part.info.links.commit, label } : label;
}

function lineOf({ name, text, note }: StoryEntry): RichText {
  const label: RichText = name ? [{ strong: `${typeof name === 'string' ? name : name.label}:` }, ' '] : [];
  return [...label, ...text, ...(note ? [{ muted: ` · ${note}` }] : [])];
}

export function sectionBlocks(story: StorySection, url: Url): Block[] {
  const { title, opening, entries = [], quoted, links = [] } = story;
  const textOf = (line: RichText): Text => line.map((part) => inlineOf(part, url));
  const itemOf = (entry: StoryEntry): Text =>
    textOf([...lineOf(entry), ...(entry.links ?? []).flatMap((link) => [' · ', link])]);
  return section(
    title,
    ...(opening ? [{ paragraph: textOf(opening) }] : []),
    ...(quoted ? [{ code: quoted }] : []),
    ...listOf([...entries.map(itemOf), ...links.map((link) => textOf([link]))]),
  );
}

export function piecesOfPart(part: Span): TextPiece[] {
  if (typeof part === 'object' && 'status' in part) return statusPieces(part.status, part.words);
  const inline = inlineOf(part, (path) => path);
  return piecesOf([typeof inline === 'object' && 'label' in inline ? inline.label : inline]);
}

export function sectionPanel({ title, place, opening, quoted, entries = [] }: StorySection): Panel {
  const leftOut = entries.filter(({ name }) => !name).slice(MOST_ITEMS);
  const lines = [
    ...(opening ? [opening] : []),
    ...(place === 'reason' && quoted ? quoted.split('\n').map((line) => [{ code: line }]) : []),
    ...entries.filter((entry) => !leftOut.includes(entry)).map(lineOf),
    ...(leftOut.length ? [['More is left out for room.']] : []),
  ];
  return { kind: 'text', title, paragraphs: lines.map((line) => line.flatMap(piecesOfPart)) };
}
