import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { fetchJson } from '@/lib/client/fetch-json';

export function UndoButton({ url, label, className }: { url: string; label: string; className: string }): ReactNode {
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => fetchJson(url, { method: 'DELETE' }),
    networkMode: 'always',
  });
  return (
    <>
      <button type="button" aria-disabled={isPending} onClick={() => isPending || mutate()} className={className}>
        {label}
      </button>
      {error && (
        <span role="alert" className="ml-2 text-sm text-warn">
          {error.message}
        </span>
      )}
    </>
  );
}
