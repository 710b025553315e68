import { remember } from '@/lib/core/collections/remember';

const encoder = new TextEncoder();
const [QUOTE, COMMA, BACKSLASH, BRACE] = [0x22, 0x2c, 0x5c, 0x7b];
const FEW_BYTES = 48;

/** Adds one value's JSON to the bytes that it was made for. */
export type Writer = (value: unknown) => void;

/** A field of the object that was last written: its value, and where it lies, from its comma on. */
interface Field {
  readonly name: string;
  readonly write: Writer;
  last: unknown;
  from: number;
  size: number;
  keySize: number;
}

type Reader = (value: unknown) => unknown[];
const readers = new Map<string, Reader>();

/** Compiled from a schema's own names: a field whose name is a variable takes several times as long to read. */
function readerOf(names: readonly string[]): Reader {
  const source = `return [${names.map((name) => `value[${JSON.stringify(name)}]`).join()}]`;
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- no outside text reaches it
  return remember(readers, source, () => new Function('value', source) as Reader);
}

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
    if (Number.isFinite(value) || typeof value === 'boolean') return this.add(String(value));
    const text = JSON.stringify(value);
    this.length += encoder.encodeInto(text, this.withRoomFor(3 * text.length).subarray(this.length)).written;
  }

  /** Neighbours mostly repeat each other, as a cell's two attempts do, so what they share is copied. */
  objectWriter(writers: readonly (readonly [name: string, write: Writer])[]): Writer {
    const fields = writers.map(([name, write]): Field => ({ name, write, last: null, from: 0, size: 0, keySize: 0 }));
    const partsOf = readerOf(fields.map(({ name }) => name));
    let taken = -1;
    return (value) => {
      const start = this.length;
      if (taken !== this.taken) for (const field of fields) field.size = 0;
      taken = this.taken;
      this.addFields(partsOf(value), fields);
      if (this.length === start) this.add('{');
      this.bytes[start] = BRACE;
      this.add('}');
    };
  }

  /** All so far; it then begins anew. */
  take(): Uint8Array {
    const piece = this.bytes.slice(0, this.length);
    this.length = 0;
    this.taken++;
    return piece;
  }

  private addFields(parts: readonly unknown[], fields: readonly Field[]): void {
    // The stretch of the last object that is yet to be copied.
    let from = 0;
    let size = 0;
    for (let n = 0; n < fields.length; n++) {
      const field = fields[n] as Field;
      const part = parts[n];
      const isThere = field.size > 0 && part !== undefined;
      if (size === 0) from = field.from;
      field.from = this.length + size;
      if (isThere && part === field.last) {
        size += field.size;
        continue;
      }
      this.copyFields(from, isThere ? size + field.keySize : size);
      size = 0;
      if (part !== undefined) {
        if (!isThere) this.addKey(field);
        field.write(part);
      }
      field.last = part;
      field.size = this.length - field.from;
    }
    this.copyFields(from, size);
  }

  private addKey(field: Field): void {
    this.add(',');
    this.addValue(field.name);
    this.add(':');
    field.keySize = this.length - field.from;
  }

  private copyFields(from: number, size: number): void {
    if (size === 0) return;
    const bytes = this.withRoomFor(size + 4);
    const { view, length } = this;
    // For so few, four bytes at a time is quicker than a call.
    if (size > FEW_BYTES) bytes.copyWithin(length, from, from + size);
    else for (let n = 0; n < size; n += 4) view.setInt32(length + n, view.getInt32(from + n, true), true);
    bytes[length] = COMMA;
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
