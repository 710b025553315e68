import { createHash } from 'node:crypto';

export interface Random {
  /** A whole number, both ends included. */
  between(low: number, high: number): number;
  chance(probability: number): boolean;
  pick<T>(choices: readonly [T, ...T[]]): T;
}

export function hashOf(...key: (string | number)[]): string {
  return createHash('sha1').update(key.join('\n')).digest('hex');
}

/** A stream of its own for each key, so that no part of the story depends on when another was played. */
export function randomFor(...key: (string | number)[]): Random {
  let state = parseInt(hashOf(...key).slice(0, 8), 16);
  const next = (): number => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const between = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return {
    between,
    chance: (probability) => next() < probability,
    pick: (choices) => choices[between(0, choices.length - 1)] ?? choices[0],
  };
}
