import { type DOMAttributes, type RefObject, useLayoutEffect, useRef, useState } from 'react';

/** A pointer that has rested this long aims at nothing. */
const AT_REST_MS = 4000;

interface SteadyRows<Row> {
  rows: Row[];
  handlers: Pick<DOMAttributes<HTMLElement>, 'onPointerMove' | 'onPointerLeave'>;
}

/** A deploy moves rows to the top. Under the pointer they keep their places, so that a click lands where it was aimed. */
export function useSteadyRows<Row extends { module: string }>(rows: Row[]): SteadyRows<Row> {
  const [held, setHeld] = useState<string[] | null>(null);
  const rest = useRef<ReturnType<typeof setTimeout>>(undefined);
  const placeOf = ({ module }: Row): number => (held?.includes(module) ? held.indexOf(module) : rows.length);
  return {
    rows: held ? rows.toSorted((a, b) => placeOf(a) - placeOf(b)) : rows,
    handlers: {
      onPointerMove() {
        if (!held) setHeld(rows.map(({ module }) => module));
        clearTimeout(rest.current);
        rest.current = setTimeout(() => setHeld(null), AT_REST_MS);
      },
      onPointerLeave: () => setHeld(null),
    },
  };
}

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
