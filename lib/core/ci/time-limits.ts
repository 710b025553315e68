import { HOUR, MINUTE } from '@/lib/core/time/time';

/** The deploy job's `timeout-minutes`, which no other job of OSDC's exceeds. */
export const LONGEST_JOB = 3 * HOUR;

/** Each test job's `timeout-minutes`. GitHub's API doesn't give them. */
export const TIME_LIMITS: ReadonlyMap<string, number> = new Map([
  ['Smoke tests', 30 * MINUTE],
  ['Integration tests', 60 * MINUTE],
  ['Load tests', 120 * MINUTE],
  ['Compactor e2e tests', 30 * MINUTE],
  ['Janitor e2e tests', 30 * MINUTE],
]);
