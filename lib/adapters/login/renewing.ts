export interface Expiring {
  /** Epoch milliseconds; Infinity when it lasts until it is refused. */
  expiresAt: number;
}

const RENEW_AHEAD_MS = 60_000;
const REMEMBER_FAILURE_MS = 2000;

/** A value that is fetched once at a time, shared by all who ask, and renewed before it expires. */
export class Renewing<T extends Expiring> {
  readonly #fetch: () => Promise<T>;
  #current: Promise<T> | null = null;
  #fetching = false;
  #renewAt = 0;
  #value: T | null = null;

  constructor(fetch: () => Promise<T>) {
    this.#fetch = fetch;
  }

  get(): Promise<T> {
    if (!this.#current || Date.now() >= this.#renewAt) this.#current = this.#renew();
    return this.#current;
  }

  /** Forgets a value that was refused, unless a newer one has already taken its place. */
  drop(refused: T): void {
    if (this.#value !== refused) return;
    this.#value = null;
    if (!this.#fetching) this.#renewAt = 0;
  }

  async #renew(): Promise<T> {
    this.#renewAt = Infinity;
    this.#fetching = true;
    try {
      const value = await this.#fetch();
      this.#value = value;
      this.#renewAt = value.expiresAt - Math.min(RENEW_AHEAD_MS, (value.expiresAt - Date.now()) / 2);
      return value;
    } catch (error) {
      this.#renewAt = Date.now() + REMEMBER_FAILURE_MS;
      if (this.#value && this.#value.expiresAt > this.#renewAt) return this.#value;
      throw error;
    } finally {
      this.#fetching = false;
    }
  }
}
