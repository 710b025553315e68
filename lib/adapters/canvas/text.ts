import { legible, setFont, widthOfWords } from './fonts';
import { PALETTE } from './palette';
import type { Ink, TextPiece, Words } from './picture';
import { type Box, type Context, drawGlyph, GLYPH_SIZE } from './shapes';

const GLYPH_ADVANCE = GLYPH_SIZE + 6;
/** More than any box shows, and little enough to measure quickly. */
const MOST_CHARACTERS = 1000;
const graphemes = new Intl.Segmenter('en');

const isWords = (span: TextPiece): span is Words => 'text' in span;

function drawable(spans: TextPiece[]): TextPiece[] {
  const clipped = (text: string): string =>
    text.length > MOST_CHARACTERS ? `${[...text.slice(0, MOST_CHARACTERS)].slice(0, -1).join('')}…` : text;
  return spans.map((span) => (isWords(span) ? { ...span, text: legible(clipped(span.text)) } : span));
}

function advanceOf(spans: TextPiece[], size: number): number {
  return spans.reduce((sum, span) => sum + (isWords(span) ? widthOfWords(span, size) : GLYPH_ADVANCE), 0);
}

/** On one line. */
export function widthOf(spans: TextPiece[], size: number): number {
  return Math.ceil(advanceOf(drawable(spans), size));
}

/** The pieces between which a line may end: words, then parts of a name, and at worst single characters. */
function piecesOf(words: Words, size: number, width: number): string[] {
  const fits = (text: string): boolean => widthOfWords({ ...words, text }, size) <= width;
  return words.text
    .split(/(?<= )/)
    .flatMap((word) => (fits(word) ? word : word.split(/(?<=[-/&?])/)))
    .flatMap((part) => (fits(part) ? part : [...graphemes.segment(part)].map(({ segment }) => segment)));
}

/** Lines no wider than `width`. Where there would be more than `most`, the last ends in an ellipsis. */
export function wrap(given: TextPiece[], size: number, width: number, most: number): TextPiece[][] {
  const spans = drawable(given);
  if (advanceOf(spans, size) <= width) return [spans];
  let line: TextPiece[] = [];
  const lines = [line];
  for (const span of spans) {
    if (!isWords(span)) {
      line.push(span);
      continue;
    }
    let run = { ...span, text: '' };
    line.push(run);
    for (const piece of piecesOf(span, size, width)) {
      const last = lines.length === most;
      const longer = [...line.slice(0, -1), { ...run, text: `${run.text}${last ? `${piece}…` : piece.trimEnd()}` }];
      if (advanceOf(longer, size) > width && advanceOf(line, size) > 0) {
        run.text = `${run.text.trimEnd()}${last ? '…' : ''}`;
        if (last) return lines;
        run = { ...span, text: '' };
        lines.push((line = [run]));
      }
      run.text += piece;
    }
  }
  return lines;
}

export interface TextStyle {
  size: number;
  ink?: Ink;
  /** How many lines it may take. */
  lines?: number;
  leading?: number;
  align?: 'centre' | 'right';
}

function drawLine(
  context: Context,
  line: TextPiece[],
  x: number,
  middle: number,
  { size, ink = 'ink' }: TextStyle,
): void {
  for (const span of line) {
    if (isWords(span)) {
      setFont(context, span, size);
      context.fillStyle = PALETTE[span.ink ?? ink];
      context.fillText(span.text, x, Math.round(2 * middle + size * 0.72) / 2);
    } else {
      drawGlyph(context, span.glyph, x, middle - GLYPH_SIZE / 2, span.ink);
    }
    x += advanceOf([span], size);
  }
}

export function paragraph(spans: TextPiece[], width: number, style: TextStyle): Box {
  const { size, lines: most = 1, leading = Math.round(size * 1.45), align } = style;
  const lines = spans.length ? wrap(spans, size, width, most) : [];
  return {
    height: lines.length * leading,
    draw(context, x, y) {
      lines.forEach((line, n) => {
        const indent = align ? (width - advanceOf(line, size)) / (align === 'centre' ? 2 : 1) : 0;
        drawLine(context, line, x + indent, y + (n + 0.5) * leading, style);
      });
    },
  };
}

/** Short items side by side, each kept whole, on as many lines as they need. */
export function flow(items: TextPiece[][], width: number, style: TextStyle): Box {
  const [gap, leading] = [18, 20];
  let [left, top] = [0, 0];
  const placed = items.map((item) => {
    const needed = Math.min(width, widthOf(item, style.size));
    if (left + needed > width) [left, top] = [0, top + leading];
    const place = { left, top, box: paragraph(item, width, { ...style, leading }) };
    left += needed + gap;
    return place;
  });
  return {
    height: items.length ? top + leading : 0,
    draw: (context, x, y) => placed.forEach((item) => item.box.draw(context, x + item.left, y + item.top)),
  };
}
