import { describe, expect, it } from 'vitest';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { withCoverage } from './cluster-memory';
import { gapNotes, gapsOf } from './gaps';

const read = (from, to, capped = false, step = 'arc') => ({ step, from, to, capped });

function gaps(reads, more = {}, now = null) {
  const coverage = reads.reduce(withCoverage, []);
  return gapsOf({ spec: clusterNamed('prod'), coverage, watched: [], observedAt: 9000, ...more }, now);
}
const spans = (...args) => gaps(...args).map(({ from, to }) => [from, to]);

describe('gaps', () => {
  it('lie before a history that was at its cap when we first read it', () => {
    expect(spans([read(1000, 2000)])).toEqual([]);
    expect(spans([read(1000, 2000, true)])).toEqual([[null, 1000]]);
  });

  it('are absent where reads overlap, in any order', () => {
    const reads = [read(1000, 2000), read(1000, 3000, true), read(2500, 4000, true)];
    expect(spans(reads)).toEqual([]);
    expect(spans(reads.toReversed())).toEqual([]);
  });

  it("lie between reads that don't, unless we watched all along", () => {
    const reads = [read(1000, 2000), read(5000, 6000, true)];
    expect(spans(reads)).toEqual([[2000, 5000]]);
    expect(spans(reads, { watched: [{ from: 1500, to: 9000 }] })).toEqual([]);
    expect(spans(reads, { watched: [{ from: 3000, to: 9000 }] })).toEqual([[2000, 5000]]);
  });

  it('run from the last look until now', () => {
    expect(gaps([], {}, 9500)).toEqual([{ cluster: 'prod', kind: 'unwatched', step: null, from: 9000, to: 9500 }]);
  });

  it('are told as one where they overlap', () => {
    const reads = [read(0, 600), read(6000, 7000), read(0, 1200, false, 'keda'), read(7200, 8000, false, 'keda')];
    expect(gapNotes(gaps(reads), 9000).map(({ text }) => text)).toEqual([
      expect.stringContaining('keda and arc on prod is incomplete between 00:10 UTC and 02:00 UTC'),
    ]);
  });
});
