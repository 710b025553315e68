import type { ReactNode } from 'react';

export function Fold({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="w-fit py-0.5 text-sm text-muted hover:text-ink">{summary}</summary>
      <div className="pt-2">{children}</div>
    </details>
  );
}
