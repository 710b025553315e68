'use client';

import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Caveat } from '@/components/ui/caveat';
import { Time } from '@/components/ui/time';
import { useUrlState } from '@/lib/client/use-url-state';
import type { LinkCheck } from '@/lib/features/pages/link-check';
import NextLink from 'next/link';

/** The one link that leaves the past. */
export function BackToNow(): ReactNode {
  const url = useUrlState();
  const leave = (event: { preventDefault: () => void }): void => {
    event.preventDefault();
    url.set({ at: null });
  };
  return (
    <NextLink
      prefetch={false}
      href={url.hrefWith({ at: null })}
      onNavigate={leave}
      className="link ml-auto underline print:hidden"
    >
      Back to now
    </NextLink>
  );
}

/** Stays in view and frames the window, so that no screenshot of the past passes for the present. */
export function PastNotice({ at, presentOnly }: Pick<LinkCheck, 'at'> & { presentOnly?: boolean }): ReactNode {
  if (!at) return null;
  const time = <Time at={at.time} />;
  if (at.future)
    return (
      <Caveat>
        {time} is in the future, so this is the present. <BackToNow />
      </Caveat>
    );
  if (presentOnly)
    return (
      <Caveat>
        This page can only show the present. Its links lead back to {time}. <BackToNow />
      </Caveat>
    );
  return (
    <>
      <div aria-hidden className="pointer-events-none fixed inset-0 z-40 border-4 border-past print:hidden" />
      <p className="flex flex-wrap items-center gap-x-2 rounded-lg border border-past bg-past-fill px-3 py-2">
        <History size={16} aria-hidden className="text-past max-sm:hidden" />
        <strong className="font-semibold">The past: as it stood at {time}.</strong>
        <span className="max-sm:hidden">Nothing that happened later is shown.</span>
        <BackToNow />
      </p>
    </>
  );
}
