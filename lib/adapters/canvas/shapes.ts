import { Path2D, type SKRSContext2D } from '@napi-rs/canvas';
import { type Colour, PALETTE } from './palette';
import type { Glyph, Ink } from './picture';

export type Context = SKRSContext2D;
export type Rectangle = [x: number, y: number, width: number, height: number];

/** Something that has been measured, and can be drawn anywhere. */
export interface Box {
  height: number;
  draw: (context: Context, x: number, y: number) => void;
}

export function stack(boxes: Box[], gap = 0): Box {
  const shown = boxes.filter(({ height }) => height > 0);
  return {
    height: shown.reduce((sum, { height }, n) => sum + height + (n ? gap : 0), 0),
    draw(context, x, y) {
      for (const box of shown) {
        box.draw(context, x, y);
        y += box.height + gap;
      }
    },
  };
}

export function fill(context: Context, area: Rectangle, colour: Colour, radius = 0): void {
  context.fillStyle = PALETTE[colour];
  context.beginPath();
  context.roundRect(...area, radius);
  context.fill();
}

export function outline(context: Context, [x, y, width, height]: Rectangle, colour: Colour, radius = 8): void {
  context.strokeStyle = PALETTE[colour];
  context.lineWidth = 1;
  context.beginPath();
  context.roundRect(x + 0.5, y + 0.5, width - 1, height - 1, radius);
  context.stroke();
}

/** A card around its content, which was laid out for the width less the padding. */
export function framed(content: Box, width: number, [padX, padY]: [number, number], inside: Colour, edge: Colour): Box {
  const height = content.height + 2 * padY;
  return {
    height,
    draw(context, x, y) {
      fill(context, [x, y, width, height], inside, 8);
      outline(context, [x, y, width, height], edge);
      content.draw(context, x + padX, y + padY);
    },
  };
}

const HATCH_STEP = 9;

/** The lines are placed by the picture's own origin, so that they run on from cell to cell. */
export function hatch(context: Context, area: Rectangle): void {
  const [x, y, width, height] = area;
  context.save();
  context.beginPath();
  context.rect(...area);
  context.clip();
  context.beginPath();
  for (let top = x - ((x + y) % HATCH_STEP); top < x + width + height; top += HATCH_STEP) {
    context.moveTo(top + 2, y - 2);
    context.lineTo(top - height - 2, y + height + 2);
  }
  context.strokeStyle = `${PALETTE.muted}30`;
  context.lineWidth = 1.3;
  context.stroke();
  context.restore();
}

const RING = 'M8 2.3a5.7 5.7 0 1 0 0 11.4A5.7 5.7 0 0 0 8 2.3';

/** The pages' glyphs, on a grid of 16. A `cut` is drawn in white over a solid shape. */
const GLYPHS: Record<Glyph, { ink: Ink; path: string; cut?: string; faint?: string; dash?: number[] }> = {
  ok: { ink: 'ok', path: 'm2.5 8.5 3.5 3.5 7.5-8' },
  differs: { ink: 'diff', path: 'M8 1.8 14.2 8 8 14.2 1.8 8z' },
  running: { ink: 'run', path: 'M8 2.3A5.7 5.7 0 0 1 13.7 8', faint: RING },
  stale: { ink: 'warn', path: 'M8 2 14.6 13.8H1.4z', cut: 'M8 6v3.3m0 2.5v.1' },
  failed: {
    ink: 'fail',
    path: 'M4 2h8q2 0 2 2v8q0 2-2 2H4q-2 0-2-2V4q0-2 2-2',
    cut: 'm5.4 5.4 5.2 5.2m0-5.2-5.2 5.2',
  },
  broken: { ink: 'fail', path: RING, cut: 'M8 4.8v3.6m0 2.7v.1' },
  degraded: { ink: 'warn', path: `${RING}v11.4M6.3 3v10M4.6 4v8M3.4 5.5v5` },
  never: { ink: 'muted', path: RING, dash: [0.5, 3.98] },
  abandoned: { ink: 'muted', path: `${RING}M4.2 11.8l7.6-7.6` },
  removed: { ink: 'muted', path: 'M3.5 8h9' },
  unknown: { ink: 'muted', path: 'M5.2 5.6a2.9 2.9 0 1 1 4.1 2.7C8.5 8.7 8 9.2 8 10.2m0 3.1v.1' },
  equivalent: { ink: 'muted', path: 'M3.5 6.6q2.2-2.2 4.5-.6t4.5-.6M3.5 11q2.2-2.2 4.5-.6t4.5-.6' },
};

export const GLYPH_SIZE = 14;

export function drawGlyph(context: Context, name: Glyph | 'hatched', x: number, y: number, ink?: Ink): void {
  if (name === 'hatched') {
    hatch(context, [x, y, GLYPH_SIZE, GLYPH_SIZE]);
    return outline(context, [x, y, GLYPH_SIZE, GLYPH_SIZE], 'line-strong', 2);
  }
  const { path, cut, faint, dash = [], ink: own } = GLYPHS[name];
  context.save();
  context.translate(x, y);
  context.scale(GLYPH_SIZE / 16, GLYPH_SIZE / 16);
  context.lineWidth = faint ? 2.2 : name === 'equivalent' ? 1.3 : 1.8;
  context.lineCap = context.lineJoin = 'round';
  context.setLineDash(dash);
  context.fillStyle = context.strokeStyle = PALETTE[ink ?? own];
  context.stroke(new Path2D(path));
  if (cut) {
    context.fill(new Path2D(path));
    context.strokeStyle = PALETTE.card;
    context.stroke(new Path2D(cut));
  }
  if (faint) {
    context.globalAlpha = 0.3;
    context.stroke(new Path2D(faint));
  }
  context.restore();
}
