import type { Picture } from './picture';

/** The text stands in its heading, and in each row of a table. */
export function pictureOf(text: string, rows = 1): Picture {
  const cell = { line: [{ text }] };
  const link = 'https://deploys.example.com/';
  return {
    snapshot: {
      title: 'Matrix',
      heading: text,
      lead: [],
      asOf: 0,
      past: false,
      demo: false,
      filters: [],
      unseen: [],
      link,
    },
    aside: '',
    panels: [{ kind: 'table', columns: [{ head: cell, grow: 1 }], rows: Array(rows).fill({ cells: [cell] }) }],
    legend: [],
    notes: [],
  };
}

export function sizeOf(png: Buffer) {
  if (png.toString('latin1', 1, 4) !== 'PNG') throw new Error(`No PNG: ${png.toString('utf8', 0, 200)}`);
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}
