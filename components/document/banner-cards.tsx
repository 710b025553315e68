import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { AcknowledgedList } from '@/components/acknowledge/acknowledged-list';
import { AttentionCards } from '@/components/ui/attention-cards';
import { Glyph } from '@/components/ui/glyph';
import { Link } from '@/components/ui/link';
import type { Cards } from '@/lib/core/document/cards';
import { CARD_MARKS } from '@/lib/core/document/document';

/** One row of them, so that the matrix begins on the first screen. */
const MOST_OPEN = 3;

/** The worst cards, and the titles of the rest on one line that opens. */
export function BannerCards({ block: { cards, acknowledged, leftOut: moreCards = 0 } }: { block: Cards }): ReactNode {
  const folded = cards.slice(MOST_OPEN);
  return (
    <>
      <AttentionCards cards={cards.slice(0, MOST_OPEN)} />
      {folded.length > 0 && (
        <details className="group/folded -my-2 text-sm">
          <summary className="flex h-6 items-center gap-x-4 overflow-hidden whitespace-nowrap text-muted mask-r-from-[calc(100%-3rem)] -outline-offset-2">
            <span className="link flex shrink-0 items-center gap-0.5">
              <ChevronRight size={14} aria-hidden className="group-open/folded:rotate-90" />
              {folded.length + moreCards} more
            </span>
            {folded.map(({ key, kind, title }) => (
              <span key={key} className="flex shrink-0 items-center gap-1.5 group-open/folded:hidden">
                <Glyph name={CARD_MARKS[kind]} />
                {title}
              </span>
            ))}
          </summary>
          <div className="flex flex-col gap-2 py-2">
            <AttentionCards cards={folded} label="More that needs attention" />
            {moreCards > 0 && (
              <Link href="/failures" className="link self-start">
                And {moreCards} more
              </Link>
            )}
          </div>
        </details>
      )}
      <AcknowledgedList notes={acknowledged} />
    </>
  );
}
