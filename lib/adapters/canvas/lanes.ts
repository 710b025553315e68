import type { DrawnLane, Panel } from './picture';
import { type Box, type Context, drawGlyph, fill, framed, GLYPH_SIZE, hatch, type Rectangle } from './shapes';
import { paragraph, widthOf } from './text';

const LANE_HEIGHT = 28;
const AXIS_HEIGHT = 22;
const WIDEST_LABEL = 320;
const TICK_WIDTH = 90;

/** Carries on the bar that was just filled, past the chart's edge. */
function drawPoint(context: Context, x: number, middle: number): void {
  context.beginPath();
  for (const [right, down] of [
    [0, -7],
    [12, -7],
    [20, 0],
    [12, 7],
    [0, 7],
  ] as const)
    context.lineTo(x + right, middle + down);
  context.fill();
}

function drawLane(context: Context, { bars, gaps }: DrawnLane, [x, y, width, height]: Rectangle): void {
  const middle = y + height / 2;
  fill(context, [x, middle, width, 1], 'line');
  for (const { from, to } of gaps) hatch(context, [x + from * width, y + 4, (to - from) * width, height - 8]);
  for (const { from, to, ink, glyph, runsOn } of bars) {
    const [left, length] = [x + from * width, Math.max(3, (to - from) * width)];
    context.globalAlpha = glyph ? 0.35 : 1;
    fill(context, [left, middle - 7, length, 14], ink, 1.5);
    context.globalAlpha = 1;
    if (runsOn) drawPoint(context, x + width - 2, middle);
    if (!glyph) continue;
    fill(context, [left + length - 7, middle - 7, 14, 14], 'card', 7);
    drawGlyph(context, glyph, left + length - GLYPH_SIZE / 2, middle - GLYPH_SIZE / 2);
  }
}

/** A lane per cluster, over time. */
export function lanesBox({ lanes, ticks }: Extract<Panel, { kind: 'lanes' }>, width: number): Box {
  const labels = Math.min(WIDEST_LABEL, Math.max(...lanes.map(({ label }) => widthOf([{ text: label }], 12))));
  const [indent, height] = [labels + 16, lanes.length * LANE_HEIGHT];
  const track = width - indent - 50;
  const draw: Box['draw'] = (context, x, y) => {
    for (const { at, label } of ticks) {
      const left = Math.round(x + indent + at * track);
      const text = paragraph([{ text: label }], TICK_WIDTH, { size: 12, ink: 'muted', align: 'centre' });
      fill(context, [left, y, 1, height + 4], 'line');
      text.draw(context, left - TICK_WIDTH / 2, y + height + 5);
    }
    lanes.forEach((lane, n) => {
      const top = y + n * LANE_HEIGHT;
      const label = paragraph([{ text: lane.label }], labels, { size: 12, lines: 2, leading: 13 });
      label.draw(context, x, top + (LANE_HEIGHT - label.height) / 2);
      drawLane(context, lane, [x + indent, top, track, LANE_HEIGHT]);
    });
    fill(context, [x + indent, y + height, track, 1], 'line-strong');
  };
  return framed({ height: height + AXIS_HEIGHT, draw }, width, [12, 8], 'card', 'line-strong');
}
