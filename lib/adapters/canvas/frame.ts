import { DEMO_NOTE, filtersLine, PAST_NOTE, PRODUCT } from '@/lib/core/document/paper';
import { formatUtc } from '@/lib/core/time/time';
import type { Colour } from './palette';
import { type Picture, piecesOf, type TextPiece } from './picture';
import { type Box, fill, framed, stack } from './shapes';
import { flow, paragraph, widthOf } from './text';

function notice(label: string, text: string, width: number, inside: Colour, edge: Colour): Box {
  const spans = [{ text: `${label} `, strong: true }, { text }];
  return framed(paragraph(spans, width - 24, { size: 13, lines: 2 }), width, [12, 6], inside, edge);
}

/** What it is, when, and the page's answer. */
export function headOf({ snapshot, aside }: Picture, width: number): Box {
  const { title, heading, lead, remark, asOf, past, demo, filters } = snapshot;
  const time: TextPiece[] = [{ text: formatUtc(asOf), mono: true, strong: true }];
  const right = Math.min(width / 3, Math.max(widthOf(time, 14), widthOf([{ text: aside }], 13)));
  const left = width - right - 32;
  const name: TextPiece[] = [
    { text: `${PRODUCT} · ${title}`, strong: true, ink: 'ink' },
    { text: filters ? `     ${filtersLine(filters)}` : '' },
  ];
  const namesInBold = lead.map((span) => (typeof span === 'object' && 'label' in span ? { strong: span.label } : span));
  const words = stack(
    [
      paragraph(name, left, { size: 13, ink: 'muted', lines: 4, leading: 20 }),
      paragraph([{ text: heading, strong: true }], left, { size: 23, lines: 3, leading: 31 }),
      paragraph(piecesOf(namesInBold), left, { size: 15, ink: 'muted', lines: 12 }),
      ...(remark ? [paragraph(piecesOf(remark), left, { size: 13, ink: 'muted', lines: 12 })] : []),
    ],
    4,
  );
  const when = stack([
    paragraph(time, right, { size: 14, align: 'right', leading: 20 }),
    paragraph([{ text: aside }], right, { size: 13, ink: 'muted', align: 'right', lines: 2 }),
  ]);
  const top: Box = {
    height: Math.max(words.height, when.height),
    draw(context, x, y) {
      words.draw(context, x, y);
      when.draw(context, x + width - right, y);
    },
  };
  const notices = [
    ...(demo ? [notice('Demo.', DEMO_NOTE, width, 'hover', 'muted')] : []),
    ...(past ? [notice('The past.', PAST_NOTE, width, 'past-fill', 'past')] : []),
  ];
  return stack([top, stack(notices, 6)], 12);
}

/** How to read it, what it can't show, and where it came from. */
export function footOf({ snapshot, legend, notes }: Picture, width: number): Box {
  const small = (spans: TextPiece[]): Box => paragraph(spans, width, { size: 12, ink: 'muted', lines: 3, leading: 19 });
  const remarks = [
    ...snapshot.unseen.map((text) =>
      small([
        { glyph: 'unknown', ink: 'ink' },
        { text, ink: 'ink' },
      ]),
    ),
    ...notes.map((text) => small([{ text }])),
  ];
  const rule: Box = { height: 1, draw: (context, x, y) => fill(context, [x, y, width, 1], 'line-strong') };
  const link = paragraph([{ text: snapshot.link, mono: true }], width, { size: 12, ink: 'link', lines: 8 });
  return stack([flow(legend, width, { size: 12, ink: 'muted' }), stack(remarks), rule, link], 8);
}
