import { createCanvas } from '@napi-rs/canvas';
import { cardsBox } from './cards';
import { footOf, headOf } from './frame';
import { lanesBox } from './lanes';
import type { Panel, Picture } from './picture';
import { type Box, fill, framed, stack } from './shapes';
import { tableBox, tableWidth } from './table';
import { paragraph } from './text';

/** Pixels for each of a page's. */
const SCALE = 2;
const MARGIN = 28;
const WIDTHS = { least: 1120, most: 3600 };
/** Painting so many takes 160 MB. A larger picture gives up some sharpness instead. */
const MOST_PIXELS = 40_000_000;

function boxOf(panel: Panel, width: number): Box {
  if (panel.kind === 'cards') return cardsBox(panel.cards, width);
  if (panel.kind === 'lanes') return lanesBox(panel, width);
  if (panel.kind === 'table') return tableBox(panel, width);
  const title = paragraph([{ text: panel.title, strong: true }], width - 32, { size: 14, lines: 2 });
  const paragraphs = panel.paragraphs.map((spans) => paragraph(spans, width - 32, { size: 13, lines: 8 }));
  return framed(stack([...(panel.title ? [title] : []), ...paragraphs], 4), width, [16, 12], 'card', 'line-strong');
}

/** A PNG that is as wide as its tables need, within bounds. */
export function paint(picture: Picture): Buffer {
  const needed = picture.panels.map((panel) => (panel.kind === 'table' ? tableWidth(panel) : 0));
  const inner = Math.min(WIDTHS.most, Math.max(WIDTHS.least, ...needed));
  const panels = picture.panels.map((panel) => boxOf(panel, inner));
  const content = stack([headOf(picture, inner), ...panels, footOf(picture, inner)], 14);
  const [width, height] = [inner + 2 * MARGIN, content.height + 2 * MARGIN - 10];
  const scale = Math.min(SCALE, Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = createCanvas(Math.floor(width * scale), Math.floor(height * scale));
  const context = canvas.getContext('2d');
  context.scale(scale, scale);
  fill(context, [0, 0, width, height], 'page');
  content.draw(context, MARGIN, MARGIN - 5);
  return canvas.encodeSync('png');
}
