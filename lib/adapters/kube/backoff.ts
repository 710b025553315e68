const FIRST_MS = 800;
/** With a list's own time on top, a cluster is back within 35 s of a fault's end. */
const LONGEST_MS = 25_000;
const LONGEST_RETRY_AFTER_SECONDS = 300;

/**
 * The wait after the nth failure in a row. The time that the attempt itself took counts towards it,
 * so that a cluster that hangs is not tried more seldom than one that refuses.
 */
export function backoffMs(failures: number, attemptMs: number, retryAfterSeconds = 0, random = Math.random()): number {
  const full = Math.min(FIRST_MS * 2 ** (failures - 1), LONGEST_MS);
  return Math.max(full * (1 - random / 4) - attemptMs, Math.min(retryAfterSeconds, LONGEST_RETRY_AFTER_SECONDS) * 1000);
}
