import { expect, test } from 'vitest';
import { formatValue, type Unit } from '@/lib/core/text/quantity';
import { axisTicks } from './bars';

test.each<[number, Unit, string]>([
  [0, 'count', '0 1'],
  [23, 'count', '0 5 10 15 20 25'],
  [0.07, 'rate', '0% 2% 4% 6% 8%'],
  [1, 'rate', '0% 20% 40% 60% 80% 100%'],
  [50_000, 'seconds', '0s 3h 6h 9h 12h 15h'],
  [700_000, 'seconds', '0s 2d 4d 6d 8d 10d'],
])('an axis up to %s in %s has round steps', (most, unit, labels) => {
  expect(
    axisTicks(most, unit)
      .map((tick) => formatValue(tick, unit))
      .join(' '),
  ).toBe(labels);
});
