import type { ReactNode } from 'react';

export function Fold({ summary, open, children }: { summary: string; open?: boolean; children: ReactNode }): ReactNode {
  return (
    <details open={open}>
      <summary className="w-fit py-0.5 text-sm text-muted hover:text-ink">{summary}</summary>
      <div className="pt-2">{children}</div>
    </details>
  );
}
