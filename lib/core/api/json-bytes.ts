const encoder = new TextEncoder();
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

/** Adds one value's JSON to the bytes that it was made for. */
export type Writer = (value: unknown) => void;

/** JSON as it is written. A large fleet's is 13 MB, and as strings it would mostly be work for the garbage collector. */
export class JsonBytes {
  private bytes = new Uint8Array(1024);
  private view = new DataView(this.bytes.buffer);
  private length = 0;
  private taken = 0;

  /** ASCII alone. */
  add(text: string): void {
    const bytes = this.withRoomFor(text.length);
    let at = this.length;
    for (let n = 0; n < text.length; n++) bytes[at++] = text.charCodeAt(n);
    this.length = at;
  }

  /** Any value that `JSON.stringify` takes. */
  addValue(value: unknown): void {
    if (typeof value === 'string' && this.addPlain(value)) return;
    const text = JSON.stringify(value);
    if (typeof value === 'number') return this.add(text);
    this.length += encoder.encodeInto(text, this.withRoomFor(3 * text.length).subarray(this.length)).written;
  }

  /** Neighbours mostly repeat each other: a cell's two attempts, or the commit of a cluster's cells. */
  copyingRepeats(write: Writer): Writer {
    let last: unknown;
    let [from, to, taken] = [0, 0, -1];
    return (value) => {
      if (value === last && taken === this.taken) return this.copy(from, to);
      const start = this.length;
      write(value);
      last = value;
      from = start;
      to = this.length;
      taken = this.taken;
    };
  }

  /** All so far; it then begins anew. */
  take(): Uint8Array {
    const piece = this.bytes.slice(0, this.length);
    this.length = 0;
    this.taken++;
    return piece;
  }

  /** Four bytes at a time: for so few, that is quicker than `copyWithin`. */
  private copy(from: number, to: number): void {
    const size = to - from;
    this.withRoomFor(size + 4);
    const { view, length } = this;
    for (let n = 0; n < size; n += 4) view.setInt32(length + n, view.getInt32(from + n, true), true);
    this.length = length + size;
  }

  /** Adds nothing, and says so, unless it is ASCII that needs no escape. */
  private addPlain(text: string): boolean {
    const bytes = this.withRoomFor(text.length + 2);
    let at = this.length;
    bytes[at++] = QUOTE;
    for (let n = 0; n < text.length; n++) {
      const code = text.charCodeAt(n);
      if (code < 0x20 || code > 0x7e || code === QUOTE || code === BACKSLASH) return false;
      bytes[at++] = code;
    }
    bytes[at++] = QUOTE;
    this.length = at;
    return true;
  }

  private withRoomFor(more: number): Uint8Array {
    if (this.length + more > this.bytes.length) {
      const larger = new Uint8Array(2 * (this.length + more));
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    return this.bytes;
  }
}
