'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import { Command as CommandLine } from '@/components/ui/command';
import type { Command } from '@/lib/core/workloads/diagnosis';
import { withProxyBypass } from '@/lib/core/workloads/proxy-bypass';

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

const OPEN_COMMANDS = 4;

/** Read-only commands, the likeliest to help first. */
export function NextCommands({ data: commands }: { data: Command[] }): ReactNode {
  const bypass = useSyncExternalStore(onBypassChange, isBypassing, () => false);
  const shown = commands.map((command) => (
    <div key={command.line} className="mt-2.5">
      <p className="mb-1 wrap-anywhere text-muted">{command.purpose}</p>
      <CommandLine command={bypass ? withProxyBypass(command) : command.line} />
    </div>
  ));
  return (
    <>
      <label
        className="inline-flex cursor-pointer items-center gap-1.5 text-muted print:hidden"
        title="Adds EKS's domains to NO_PROXY"
      >
        <input
          type="checkbox"
          checked={bypass}
          onChange={(event) => setBypassing(event.target.checked)}
          className="accent-link"
        />
        Bypass the proxy for EKS
      </label>
      {shown.slice(0, OPEN_COMMANDS)}
      {shown.length > OPEN_COMMANDS && (
        <details className="mt-2.5">
          <summary className="w-fit py-0.5 text-muted hover:text-ink">More commands</summary>
          {shown.slice(OPEN_COMMANDS)}
        </details>
      )}
    </>
  );
}
