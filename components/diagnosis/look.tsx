'use client';

import { useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, use, useEffect } from 'react';
import { AskAgain } from '@/components/document/document-page';
import type { LookOffer } from '@/lib/features/diagnosis/blocks';

const WHILE_MOVING_MS = 30_000;

/** A look costs the cluster something, so a page keeps the one it has until this button asks for another. */
export function Look({ data: { label, due, moving } }: { data: LookOffer }): ReactNode {
  const askAgain = use(AskAgain);
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => askAgain({ look: Math.random().toString(36).slice(2) }),
  });
  useEffect(() => {
    if (due) mutate();
    const timer = moving ? setInterval(() => document.hidden || mutate(), WHILE_MOVING_MS) : undefined;
    return () => clearInterval(timer);
  }, [due, moving, mutate]);
  return (
    <div aria-live="polite" className="flex flex-wrap items-center gap-3 text-sm print:hidden">
      {due && !error ? (
        <p className="text-muted">Looking at the cluster…</p>
      ) : (
        <button type="button" className="control" onClick={() => mutate()}>
          <RefreshCw size={13} aria-hidden className={clsx('text-muted', isPending && 'motion-safe:animate-spin')} />
          {label}
        </button>
      )}
      {error && <span className="text-warn">The look failed: {error.message}</span>}
    </div>
  );
}
