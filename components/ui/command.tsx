import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

/** Lines break between words, not at the hyphen of a flag or a name. */
export function CommandWords({ command }: { command: string }): ReactNode {
  return command.split(/(\s+)/).map((part, n) =>
    n % 2 ? (
      part
    ) : (
      <span key={n} className="inline-block">
        {part}
      </span>
    ),
  );
}

/** A shell command that copies with one click. */
export function Command({ command }: { command: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-subtle py-2 pr-1.5 pl-3">
      <code className="min-w-0 flex-1 text-xs/4 wrap-anywhere whitespace-pre-wrap">
        <CommandWords command={command} />
      </code>
      <CopyButton text={command} label="Copy the command" />
    </div>
  );
}
