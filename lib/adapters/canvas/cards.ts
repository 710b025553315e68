import type { Step } from '@/lib/core/audit-log/progress';
import type { AttentionCard } from '@/lib/core/document/cards';
import { CARD_MARKS } from '@/lib/core/document/document';
import type { Colour } from './palette';
import { piecesOf } from './picture';
import { type Box, fill, framed, stack } from './shapes';
import { paragraph } from './text';

const GAP = 12;
const PADDING: [number, number] = [14, 11];
const LEAST_WIDTH = 330;

const IN_QUESTION: Partial<Record<Step['status'], Colour>> = { failed: 'fail', running: 'run', stale: 'warn' };

/** The step in question is taller, so that it reads without colour. */
function stepBar(steps: AttentionCard['steps'], width: number): Box {
  const each = (width + 2) / steps.length;
  return {
    height: steps.length > 1 ? 14 : 0,
    draw: (context, x, y) =>
      steps.forEach(({ status }, n) => {
        const height = IN_QUESTION[status] ? 10 : 6;
        const colour = IN_QUESTION[status] ?? (status === 'completed' ? 'done' : 'line');
        fill(context, [x + n * each, y + 8 - height / 2, Math.max(1, each - 2), height], colour, height / 2);
      }),
  };
}

function contentOf({ kind, title, lines, steps }: AttentionCard, width: number): Box {
  const heading = paragraph([{ glyph: CARD_MARKS[kind] }, { text: title, strong: true }], width, {
    size: 14,
    lines: 3,
  });
  const texts = lines.map(({ text }) => paragraph(piecesOf(text), width, { size: 13, ink: 'muted', lines: 4 }));
  return stack([heading, stack(texts), stepBar(steps, width)], 4);
}

export function cardsBox(cards: AttentionCard[], width: number): Box {
  const rowCount = Math.ceil(cards.length / Math.floor(width / LEAST_WIDTH));
  const perRow = Math.max(2, Math.ceil(cards.length / rowCount));
  const each = Math.floor((width + GAP) / perRow) - GAP;
  const rows = Array.from({ length: rowCount }, (_, row): Box => {
    const shown = cards
      .slice(row * perRow, (row + 1) * perRow)
      .map((card) => ({ failed: card.kind === 'failed', content: contentOf(card, each - 2 * PADDING[0]) }));
    const height = Math.max(...shown.map(({ content }) => content.height));
    const boxes = shown.map(({ failed, content }) =>
      framed({ ...content, height }, each, PADDING, failed ? 'fail-fill' : 'card', failed ? 'fail' : 'line-strong'),
    );
    return {
      height: height + 2 * PADDING[1],
      draw: (context, x, y) => boxes.forEach((box, n) => box.draw(context, x + n * (each + GAP), y)),
    };
  });
  return stack(rows, GAP);
}
