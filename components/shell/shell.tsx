'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { Moon, Sun, SunMoon } from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react';
import { Acknowledging } from '@/components/acknowledge/acknowledge-button';
import { Search } from '@/components/search/search';
import { Link } from '@/components/ui/link';
import { openStream, useStream } from '@/lib/client/stream';
import { applyTheme, type Theme, THEMES } from '@/lib/client/theme';
import { UrlStateContext, useRootUrlState } from '@/lib/client/use-url-state';
import type { ShellStatus } from '@/lib/core/pages/live';
import { Navigation, TabPages } from './navigation';
import { ConnectionNotice, Notices } from './notices';
import { TimeControl } from './time-control';

const ICONS = { system: SunMoon, light: Sun, dark: Moon };

export function ThemeSwitch({ initial }: { initial: Theme }): ReactNode {
  const [theme, setTheme] = useState(initial);
  const next = THEMES[THEMES.indexOf(theme) + 1] ?? 'system';
  const Icon = ICONS[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  const change = (): void => {
    applyTheme(next);
    setTheme(next);
  };
  return (
    <button type="button" className="control px-2 text-muted" aria-label={label} title={label} onClick={change}>
      <Icon size={15} aria-hidden />
    </button>
  );
}

/**
 * A control that goes with its page would send the keyboard back to the top. The field of the same name takes its
 * place, as when a filter is refused, or else the element with this ref.
 */
function useFocusAfterNavigation(): RefObject<HTMLElement | null> {
  const address = `${usePathname()}?${useSearchParams().toString()}`;
  const target = useRef<HTMLElement>(null);
  const last = useRef(address);
  const fieldName = useRef('');
  useEffect(() => {
    const note = (): void => void (fieldName.current = document.activeElement?.getAttribute('name') ?? '');
    document.addEventListener('focusin', note);
    return () => document.removeEventListener('focusin', note);
  }, []);
  useEffect(() => {
    if (last.current !== address && document.activeElement === document.body)
      (document.getElementsByName(fieldName.current)[0] ?? target.current)?.focus({ preventScroll: true });
    last.current = address;
  }, [address]);
  return target;
}

interface Props {
  initialStatus: ShellStatus;
  theme: Theme;
  account: ReactNode;
  children: ReactNode;
}

function newQueryClient(): QueryClient {
  // The stream says when to ask again, and nothing is kept once its page has gone.
  const queries = { staleTime: Infinity, gcTime: 0, networkMode: 'always', refetchOnWindowFocus: false } as const;
  return new QueryClient({ defaultOptions: { queries } });
}

export function Shell({ initialStatus, theme, account, children }: Props): ReactNode {
  const [queryClient] = useState(newQueryClient);
  const status = useStream((stream) => stream.status) ?? initialStatus;
  const url = useRootUrlState();
  useEffect(() => openStream(), []);
  const main = useFocusAfterNavigation();
  return (
    <QueryClientProvider client={queryClient}>
      <UrlStateContext value={url}>
        <a href="#main" className="control fixed top-2 left-2 z-50 not-focus:sr-only">
          Skip to the content
        </a>
        <header data-shell="header" className="border-b bg-card print:hidden">
          <div className="mx-auto flex max-w-[120rem] flex-wrap items-center gap-x-6 px-4 sm:px-7">
            <Link href="/" className="py-3 font-semibold whitespace-nowrap">
              OSDC Deploy Audit
            </Link>
            <Navigation status={status} />
            <div className="ml-auto max-sm:order-last max-sm:my-1.5 max-sm:ml-0 sm:-mr-4">
              <TimeControl />
            </div>
            <div className="flex items-center gap-2 max-sm:ml-auto">
              <Search />
              <ThemeSwitch initial={theme} />
              {account}
            </div>
          </div>
          <TabPages />
        </header>
        <Notices status={status} />
        <main
          id="main"
          ref={main}
          tabIndex={-1}
          aria-busy={url.loading}
          className="outline-none! transition-opacity aria-busy:opacity-60 aria-busy:delay-500 mx-auto flex max-w-[120rem] flex-col gap-3 px-4 pt-3 pb-4 sm:px-7 print:p-0"
        >
          <Acknowledging>{children}</Acknowledging>
        </main>
        <ConnectionNotice />
      </UrlStateContext>
    </QueryClientProvider>
  );
}
