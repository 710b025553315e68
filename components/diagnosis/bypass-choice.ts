// Whether a proxy is in the way depends on the reader's machine, so the choice stays in their browser, not in the link.

const KEY = 'deploy-audit-proxy-bypass';
const listeners = new Set<() => void>();
let chosen: boolean | null = null;

export function isBypassing(): boolean {
  try {
    return chosen ?? localStorage.getItem(KEY) === '1';
  } catch {
    return false;
  }
}

export function setBypassing(bypass: boolean): void {
  chosen = bypass;
  for (const listener of listeners) listener();
  try {
    localStorage.setItem(KEY, bypass ? '1' : '0');
  } catch {
    // With storage blocked, the choice lasts as long as the page.
  }
}

export function onBypassChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
