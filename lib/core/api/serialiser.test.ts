import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { timeSchema } from './schemas';
import { jsonOf, unchanging } from './serialiser';

const item = z.object({
  name: z.string(),
  at: timeSchema.nullable(),
  note: z.string().optional(),
  either: z.union([z.object({ at: timeSchema }), z.boolean()]),
});
const schema = z.object({ skipped: z.number().optional(), items: z.array(item), last: item.nullable() });

const time = fc.integer({ min: 0, max: 2 ** 32 });
const anItem = fc.record({
  name: fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constant('same')),
  at: fc.option(time),
  note: fc.option(fc.string(), { nil: undefined }),
  either: fc.oneof(fc.record({ at: time, secret: fc.string() }), fc.boolean()),
  secret: fc.string(),
});

test('a body is what zod would write', () => {
  const body = fc.record({ items: fc.array(anItem, { maxLength: 250, size: 'max' }), last: fc.option(anItem) });
  fc.assert(
    fc.property(body, (value) => {
      const expected = JSON.stringify(z.encode(schema, value));
      expect(jsonOf(schema, value)).toBe(expected);
    }),
    { seed: 3, numRuns: 25 },
  );
});

test('a field that repeats its neighbour is written in full, whatever stands between or is left out', () => {
  const twins = z.array(
    z.object({ a: item.optional(), b: item.nullable().optional(), c: item.optional(), d: item.nullable() }),
  );
  fc.assert(
    fc.property(anItem, anItem, fc.array(fc.array(fc.nat(2), { minLength: 4, maxLength: 4 })), (one, other, picks) => {
      const value = picks.map((pick) => {
        const [a, b, c, d = null] = pick.map((n) => [one, other][n]);
        return { a, b, c, d };
      });
      expect(jsonOf(twins, value)).toBe(JSON.stringify(z.encode(twins, value)));
    }),
    { seed: 3, numRuns: 50 },
  );
});

test('a kept piece is written anew once any of its items is replaced', () => {
  const kept = z.object({ items: z.array(unchanging(z.object({ n: z.number() }))) });
  const items = Array.from({ length: 150 }, (_, n) => ({ n }));
  for (const list of [items, items, items, items.with(120, { n: -1 }), items.slice(0, 110)]) {
    expect(JSON.parse(jsonOf(kept, { items: list }))).toEqual({ items: list });
  }
});
