/** The least time between two announcements: a deploy writes its records in bursts. */
const BURST_MS = 25;

/** Counts changes, and tells its listeners of them soon after. */
export class ChangeFeed {
  /** It begins at the time of day, so that a page left open across a restart still sees it grow. */
  version = Date.now() * 1000;
  private readonly listeners = new Set<() => void>();
  private timer: NodeJS.Timeout | null = null;
  private quietFrom = 0;

  changed(): void {
    this.version++;
    this.timer ??= setTimeout(() => this.announce(), Math.max(0, this.quietFrom - performance.now())).unref();
  }

  /** Returns the function that stops listening. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): void {
    this.listeners.clear();
  }

  private announce(): void {
    this.timer = null;
    const began = performance.now();
    for (const listener of [...this.listeners]) listener();
    // Listeners that work hard on a large fleet get at most a fifth of the time.
    const ended = performance.now();
    this.quietFrom = ended + Math.max(BURST_MS, 4 * (ended - began));
  }
}
