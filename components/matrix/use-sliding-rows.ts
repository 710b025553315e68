import { type RefObject, useLayoutEffect, useRef } from 'react';

const SLIDE: KeyframeAnimationOptions = { duration: 250, easing: 'ease-out' };

function slideFrom(earlier: readonly HTMLTableRowElement[]): void {
  let top = Math.min(...earlier.map(({ offsetTop }) => offsetTop));
  for (const row of earlier) {
    const distance = top - row.offsetTop;
    if (distance) row.animate({ transform: [`translateY(${distance}px)`, 'none'] }, SLIDE);
    top += row.offsetHeight;
  }
}

/** For a table's body. When the same rows change places they slide there, so that the eye can follow. */
export function useSlidingRows(): RefObject<HTMLTableSectionElement | null> {
  const body = useRef<HTMLTableSectionElement>(null);
  const shown = useRef<HTMLTableRowElement[]>([]);
  useLayoutEffect(() => {
    const [earlier, rows] = [shown.current, [...(body.current?.rows ?? [])]];
    shown.current = rows;
    const isReordered =
      earlier.length === rows.length &&
      earlier.every((row) => row.isConnected) &&
      earlier.some((row, n) => row !== rows[n]);
    if (isReordered && !matchMedia('(prefers-reduced-motion: reduce)').matches) slideFrom(earlier);
  });
  return body;
}
