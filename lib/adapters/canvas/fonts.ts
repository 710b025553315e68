import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts, type SKRSContext2D } from '@napi-rs/canvas';
import type { Words } from './picture';

const { resolve } = createRequire(import.meta.url);

/** Gives the family's name. */
function register(file: string, weight = '400'): string {
  const family = file.replace(/.*\//, '');
  if (!GlobalFonts.registerFromPath(resolve(`${file}-normal.woff2`), family, { weight })) {
    throw new Error(`The font ${file} can't be read. Install the package again.`);
  }
  return `"${family}"`;
}

const SUBSETS = ['latin', 'latin-ext', 'cyrillic', 'cyrillic-ext', 'greek', 'vietnamese'];

// The pages' own fonts, then emoji, then Unifont, which is plain but has nearly every living script.
const SANS = [
  ...SUBSETS.map((subset) => register(`@fontsource-variable/inter/files/inter-${subset}-wght`, '100 900')),
  register('@fontsource/noto-emoji/files/noto-emoji-emoji-400'),
  register('@fontsource/unifont/files/unifont-latin-400'),
].join(', ');
const MONO = `${register('@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght', '100 800')}, ${SANS}`;

export function setFont(context: SKRSContext2D, { strong, mono }: Words, size: number): void {
  context.font = `${strong ? (size > 18 ? 700 : 600) : 400} ${mono ? size * 0.96 : size}px ${mono ? MONO : SANS}`;
  context.fontVariantLigatures = 'none';
}

const ruler = createCanvas(1, 1).getContext('2d');

function metricsOf(words: Words, size: number): ReturnType<typeof ruler.measureText> {
  setFont(ruler, words, size);
  return ruler.measureText(words.text);
}

const MOST_WIDTHS_KEPT = 20_000;
const widths = new Map<string, number>();

export function widthOfWords(words: Words, size: number): number {
  const key = `${size} ${words.strong} ${words.mono} ${words.text}`;
  if (widths.size > MOST_WIDTHS_KEPT) widths.clear();
  const width = widths.get(key) ?? metricsOf(words, size).width;
  widths.set(key, width);
  return width;
}

function outlineOf(text: string): string {
  const box = metricsOf({ text }, 100);
  return [box.width, box.actualBoundingBoxRight, box.actualBoundingBoxAscent, box.actualBoundingBoxDescent].join();
}

/** What is drawn for a character that no font has. This one is never assigned. */
const MISSING = outlineOf('\u{10FFFF}');

/** One line of text in which what can't be drawn, or would reorder its neighbours, is spelled as `[U+13000]`. */
export function legible(text: string): string {
  return text.replace(/[\t-\r\u2028\u2029]/g, ' ').replace(/[^ -~]/gu, (character) => {
    if (!/[\p{Cc}\p{Cs}\p{Bidi_Control}]/u.test(character) && outlineOf(character) !== MISSING) return character;
    return `[U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}]`;
  });
}
