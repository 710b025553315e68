'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { fetchJson } from '@/lib/client/fetch-json';
import { clusterPath } from '@/lib/core/pages/links';
import type { ImportList } from '@/lib/features/retraction/view';

export function Imports({ data: { cluster, imports, canUndo } }: { data: ImportList }): ReactNode {
  const { mutate, error, isPending } = useMutation({
    mutationFn: (id: number) => fetchJson(`/api/v1${clusterPath(cluster)}/imports/${id}`, { method: 'DELETE' }),
    networkMode: 'always',
  });
  return (
    <>
      <ul className="flex flex-col gap-2 text-sm">
        {imports.map(({ id, text }) => (
          <li key={id} className="flex items-center justify-between gap-3">
            <span className="text-muted">
              <strong className="font-medium text-ink">Import {id}.</strong> {text}
            </span>
            {canUndo && (
              <button
                type="button"
                aria-label={`Undo import ${id}`}
                aria-disabled={isPending}
                onClick={() => isPending || mutate(id)}
                className="control shrink-0 print:hidden"
              >
                Undo
              </button>
            )}
          </li>
        ))}
      </ul>
      {error && (
        <p role="alert" className="mt-2 rounded-md bg-warn-fill px-3 py-2 wrap-anywhere">
          <strong className="font-semibold">It wasn’t undone.</strong> {error.message}
        </p>
      )}
    </>
  );
}
