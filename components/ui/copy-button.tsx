'use client';

import clsx from 'clsx';
import { Check, Copy, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { copyText } from '@/lib/client/clipboard';

const SHOWN_MS = 1500;

/** `label` says what is copied: "Copy d746ff3". */
export function CopyButton({ text, label, className }: { text: string; label: string; className?: string }): ReactNode {
  const [copied, setCopied] = useState<boolean | null>(null);
  useEffect(() => {
    if (copied === null) return;
    const timer = setTimeout(() => setCopied(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  const Icon = copied === null ? Copy : copied ? Check : X;
  const outcome = copied ? 'Copied' : "Couldn't copy";
  return (
    <button
      type="button"
      aria-label={copied === null ? label : outcome}
      title={label}
      aria-live="polite"
      onClick={() => void copyText(text).then(setCopied)}
      className={clsx(
        '-my-1 inline-flex size-6 shrink-0 items-center justify-center rounded align-middle hover:bg-hover print:hidden',
        copied ? 'text-ok' : 'text-muted',
        className,
      )}
    >
      <Icon size={12} aria-hidden />
    </button>
  );
}
