'use client';

import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { createPortal } from 'react-dom';
import { frozenLink } from '@/lib/core/document/paper';
import type { Shared } from './addresses';
import { ShareButton } from './share-button';
import type { ShareMenu } from './share-menu';
import { Wall } from './wall';
import './wall.css';

const never = (): (() => void) => () => undefined;

/** The menu's code comes with the first press, and the button keeps its focus until then. */
function LazyMenu(props: { page: Shared }): ReactNode {
  const [loaded, setLoaded] = useState<{ ShareMenu: typeof ShareMenu } | null>(null);
  const [failed, setFailed] = useState(false);
  if (loaded) return <loaded.ShareMenu {...props} />;
  const open = (): void => void import('./share-menu').then(setLoaded, () => setFailed(true));
  return (
    <>
      {failed && (
        <span role="alert" className="text-sm text-warn">
          The menu didn&apos;t load. Reload the page.
        </span>
      )}
      <ShareButton
        aria-expanded={false}
        onClick={open}
        onKeyDown={(event) => {
          if (event.key !== 'ArrowDown') return;
          event.preventDefault();
          open();
        }}
      />
    </>
  );
}

export function Share({ page }: { page: Shared & { filterWords: string[] | null } }): ReactNode {
  const params = useSearchParams();
  const inBrowser = useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
  const onWall = page.name === 'matrix' && params.get('wall') === '1';
  return (
    <>
      <LazyMenu page={page} />
      {onWall && <span hidden data-wall />}
      {inBrowser && onWall && createPortal(<Wall words={page.filterWords ?? []} />, document.body)}
      {inBrowser &&
        createPortal(
          <p className="printed-link">{frozenLink({ ...page, baseUrl: location.origin })}</p>,
          document.body,
        )}
    </>
  );
}
