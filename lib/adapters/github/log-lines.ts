import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';

const STAMP = /^\uFEFF?(\d{4}-\d\d-\d\dT[\d:.]+Z) ?/;

/** A line of a job's log without its colours, and the time that the runner put before it. */
export function logLine(raw: string): { stamp: string | undefined; line: string } {
  const [prefix = '', stamp] = STAMP.exec(raw) ?? [];
  const text = raw.slice(prefix.length);
  return { stamp, line: (text.includes('\x1b') ? stripVTControlCharacters(text) : text).trimEnd() };
}

/** Of a longer line we keep both ends: helm's verdict follows the whole object that it prints. */
const HEAD = 3000;
const TAIL = 1000;

/** Splits a stream into lines, in bounded memory however long a line is. */
export class LineSplitter {
  private decoder = new StringDecoder('utf8');
  private head = '';
  private tail = '';
  private isCut = false;
  private isPartial = false;

  constructor(private readonly onLine: (line: string) => void) {}

  write(chunk: Buffer): void {
    this.decoder
      .write(chunk)
      .split('\n')
      .forEach((piece, index) => {
        if (index > 0) this.end();
        this.append(piece);
      });
  }

  /** What comes next is from further on, and begins in the middle of a line. */
  skip(): void {
    this.decoder = new StringDecoder('utf8');
    this.isPartial = true;
  }

  end(): void {
    // A word that was cut in two may be the rest of a secret.
    const line = this.isCut
      ? `${this.head.replace(/[\w+/=.-]{0,200}$/, '')} … ${this.tail.replace(/^[\w+/=.-]*/, '')}`
      : this.head + this.tail;
    if (line && !this.isPartial) this.onLine(line);
    this.head = this.tail = '';
    this.isCut = this.isPartial = false;
  }

  private append(piece: string): void {
    const room = HEAD - this.head.length;
    this.head += piece.slice(0, room);
    const rest = this.tail + piece.slice(room);
    this.isCut ||= rest.length > TAIL;
    this.tail = rest.slice(-TAIL);
  }
}
