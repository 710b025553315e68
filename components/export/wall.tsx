import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react';
import { Link } from '@/components/ui/link';
import { useUrlState } from '@/lib/client/use-url-state';
import { filtersLine } from '@/lib/core/document/paper';

/** The page is never laid out narrower than this, however large that lets it be drawn. */
const LEAST_WIDTH = 900;
const LEAST_SCALE = 0.05;
const HALVINGS = 9;
/** The three heights are whole pixels, and a large scale would magnify what they lose. */
const ROUNDING = 2;

/** Finds the largest scale at which everything down to `last` fits the display. Text wraps anew at each. */
function fit(last: HTMLElement): void {
  const { body } = document;
  const fitsAt = (scale: number): boolean => {
    body.style.setProperty('--wall-scale', String(scale));
    const scroller = body.querySelector('.matrix-scroller');
    const tooWide = scroller !== null && scroller.scrollWidth > scroller.clientWidth;
    return !tooWide && last.offsetTop + last.offsetHeight + ROUNDING <= body.clientHeight;
  };
  let [small, large] = [LEAST_SCALE, innerWidth / LEAST_WIDTH];
  for (let n = 0; n < HALVINGS; n++) {
    const scale = Math.sqrt(small * large);
    if (fitsAt(scale)) small = scale;
    else large = scale;
  }
  fitsAt(small);
}

function keepFitted(last: HTMLElement): () => void {
  let frame = 0;
  const refit = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => fit(last));
  };
  const observer = new ResizeObserver(refit);
  for (const part of document.querySelectorAll('body, body > aside, main, .matrix')) observer.observe(part);
  fit(last);
  return () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
    document.body.style.removeProperty('--wall-scale');
  };
}

/** The last line of a wall screen, which also fits the page to the display. */
export function Wall({ words }: { words: string[] }): ReactNode {
  const line = useRef<HTMLElement>(null);
  const [router, way] = [useRouter(), useUrlState().hrefWith({ wall: null })];
  useLayoutEffect(() => (line.current ? keepFitted(line.current) : undefined), []);
  useEffect(() => {
    const leave = ({ key, defaultPrevented }: KeyboardEvent): void => {
      if (key === 'Escape' && !defaultPrevented) router.push(way);
    };
    addEventListener('keydown', leave);
    return () => removeEventListener('keydown', leave);
  }, [router, way]);
  return (
    <footer ref={line} className="flex justify-between gap-4 px-5 pb-2 text-xs/6 text-muted print:hidden">
      <span>{filtersLine(words)}</span>
      <Link href={way} className="link whitespace-nowrap">
        Leave the wall screen (Esc)
      </Link>
    </footer>
  );
}
