import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LookState } from './use-look';

export function LookButton({ look, label }: { look: LookState; label: string }): ReactNode {
  return (
    <>
      <button type="button" className="control print:hidden" onClick={look.again}>
        <RefreshCw size={13} aria-hidden className={look.busy ? 'text-muted motion-safe:animate-spin' : 'text-muted'} />
        {label}
      </button>
      {look.error && (
        <span role="alert" className="text-sm text-warn">
          The look failed: {look.error}
        </span>
      )}
    </>
  );
}
