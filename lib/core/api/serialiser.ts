import { z } from 'zod';
import { remember } from '@/lib/core/collections/remember';
import { isSameList } from '@/lib/core/collections/same-list';
import { JsonBytes, type Writer } from './json-bytes';

type Schema = z.core.$ZodType;

function writeItems(items: readonly unknown[], json: JsonBytes, write: Writer): void {
  for (let n = 0; n < items.length; n++) {
    if (n > 0) json.add(',');
    write(items[n]);
  }
}

/** Writers for one body. They give what `z.encode` would, without its checks: those take most of a large fleet's time. */
function writersFor(json: JsonBytes): (schema: Schema) => Writer {
  const writers = new Map<Schema, Writer>();
  const writerOf = (schema: Schema): Writer => remember(writers, schema, make);
  function make(schema: Schema): Writer {
    if (schema instanceof z.ZodObject) {
      return json.objectWriter(Object.entries<Schema>(schema.shape).map(([name, field]) => [name, writerOf(field)]));
    }
    if (schema instanceof z.ZodArray) {
      const write = writerOf(schema.element);
      return (value) => {
        json.add('[');
        writeItems(value as unknown[], json, write);
        json.add(']');
      };
    }
    if (schema instanceof z.ZodNullable || schema instanceof z.ZodOptional) {
      const write = writerOf(schema.unwrap());
      return (value) => (value === null || value === undefined ? json.add('null') : write(value));
    }
    if (schema instanceof z.ZodCodec) {
      const { reverseTransform } = schema.def;
      return (value) => json.addValue(reverseTransform(value, { value, issues: [] }));
    }
    const isPlain = [z.ZodString, z.ZodNumber, z.ZodBoolean, z.ZodEnum].some((kind) => schema instanceof kind);
    return (value) => json.addValue(isPlain ? value : z.encode(schema, value));
  }
  return writerOf;
}

const ITEMS_PER_PIECE = 100;

/** Per schema of items that never change: the pieces that were last written, by their first item. */
const keptPieces = new WeakMap<Schema, WeakMap<object, { items: unknown[]; piece: Uint8Array } | null>>();

/** Says that its objects are replaced, and never changed, so that a list of the same ones is not written again. */
export function unchanging<Item extends z.ZodObject>(schema: Item): Item {
  keptPieces.set(schema, new WeakMap());
  return schema;
}

function pieceOf(schema: Schema, items: unknown[], json: JsonBytes, write: Writer): Uint8Array {
  const [kept, first] = [keptPieces.get(schema), items[0] as object];
  const before = kept?.get(first);
  if (before && isSameList(before.items, items)) return before.piece;
  writeItems(items, json, write);
  const piece = json.take();
  // From the second time on: a past moment is mostly asked for once.
  kept?.set(first, before === undefined ? null : { items, piece });
  return piece;
}

/** What the schema names and no more, with times as text. Long lists come in pieces, so it need never be whole. */
export function* jsonPieces(schema: z.ZodType, value: unknown): Generator<Uint8Array> {
  const json = new JsonBytes();
  const writerOf = writersFor(json);
  if (!(schema instanceof z.ZodObject)) {
    writerOf(schema)(value);
    yield json.take();
    return;
  }
  let comma = '';
  json.add('{');
  for (const [name, field] of Object.entries<Schema>(schema.shape)) {
    const part = (value as Record<string, unknown>)[name];
    if (part === undefined) continue;
    json.add(comma);
    json.addValue(name);
    json.add(':');
    comma = ',';
    if (!(field instanceof z.ZodArray)) {
      writerOf(field)(part);
      continue;
    }
    const [items, write] = [part as unknown[], writerOf(field.element)];
    json.add('[');
    for (let from = 0; from < items.length; from += ITEMS_PER_PIECE) {
      if (from > 0) json.add(',');
      yield json.take();
      yield pieceOf(field.element, items.slice(from, from + ITEMS_PER_PIECE), json, write);
    }
    json.add(']');
  }
  json.add('}');
  yield json.take();
}

/** The same, whole. */
export function jsonOf(schema: z.ZodType, value: unknown): string {
  const decoder = new TextDecoder();
  return Array.from(jsonPieces(schema, value), (piece) => decoder.decode(piece)).join('');
}
