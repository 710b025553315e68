import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

/** A shell command that copies with one click. */
export function Command({ command }: { command: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-subtle py-2 pr-1.5 pl-3">
      <code className="min-w-0 flex-1 text-xs/4 wrap-anywhere whitespace-pre-wrap">{command}</code>
      <CopyButton text={command} label="Copy the command" />
    </div>
  );
}
