import { usePathname, useSearchParams } from 'next/navigation';
import { useEffect, useRef, type RefObject } from 'react';

/** A link that removes itself would send the keyboard back to the top. The element with this ref takes its place. */
export function useFocusAfterNavigation(): RefObject<HTMLElement | null> {
  const address = `${usePathname()}?${useSearchParams().toString()}`;
  const target = useRef<HTMLElement>(null);
  const last = useRef(address);
  useEffect(() => {
    if (last.current !== address && document.activeElement === document.body)
      target.current?.focus({ preventScroll: true });
    last.current = address;
  }, [address]);
  return target;
}
