'use client';

import { SearchIcon } from 'lucide-react';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';

const Palette = lazy(() => import('./palette'));

function isTypingIn(target: EventTarget | null): boolean {
  return target instanceof HTMLElement && target.matches('input, textarea, select, [contenteditable]');
}

/** Opens the palette, which is loaded on first use. */
export function Search(): ReactNode {
  // Null while it is closed.
  const [query, setQuery] = useState<string | null>(null);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const { key, target } = event;
      const chord = event.ctrlKey || event.metaKey;
      if (chord && !event.shiftKey && !event.altKey && key.toLowerCase() === 'k') {
        event.preventDefault();
        setQuery((typed) => (typed === null ? '' : null));
      } else if (!chord && !isTypingIn(target)) {
        if (key === '/') event.preventDefault();
        // Keys that are pressed while the palette is still loading are not lost.
        setQuery((typed) => {
          if (typed === null) return key === '/' ? '' : null;
          if (key === 'Escape') return null;
          return key === 'Backspace' ? typed.slice(0, -1) : key.length === 1 ? typed + key : typed;
        });
      }
    };
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, []);

  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        aria-keyshortcuts="/ Control+K Meta+K"
        onClick={() => setQuery((typed) => typed ?? '')}
        className="control text-muted"
      >
        <SearchIcon size={14} aria-hidden />
        <span className="sr-only">Search </span>
        <span className="max-lg:hidden">Cluster, module, commit or user</span>
        <kbd aria-hidden className="ml-3 rounded border px-1.5 font-mono text-xs max-lg:hidden">
          /
        </kbd>
      </button>
      {query !== null && (
        <Suspense>
          <Palette query={query} onQuery={setQuery} onClose={() => setQuery(null)} />
        </Suspense>
      )}
    </>
  );
}
