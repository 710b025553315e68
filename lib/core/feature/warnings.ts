/** Troubles of the dashboard itself, which every page shows. */
export class Warnings {
  private readonly messages = new Map<string, string>();

  constructor(private readonly onChange: () => void) {}

  get all(): string[] {
    return [...this.messages.values()];
  }

  get(key: string): string | undefined {
    return this.messages.get(key);
  }

  /** Null clears it. */
  set(key: string, message: string | null): void {
    if (message === (this.messages.get(key) ?? null)) return;
    if (message === null) this.messages.delete(key);
    else this.messages.set(key, message);
    this.onChange();
  }
}
