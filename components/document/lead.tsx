import { Fragment, type ReactNode, useState } from 'react';
import { Glyph } from '@/components/ui/glyph';
import type { Mark } from '@/lib/core/document/document';
import type { RichText, Span } from '@/lib/core/document/rich-text';
import type { Seconds } from '@/lib/core/time/time';
import { RichTextView } from './rich-text';

/** How many names of one list show until the rest are asked for. */
const MOST_NAMES = { verdict: 7, remark: 3 };

const isName = (span: Span | undefined): boolean => typeof span === 'object' && 'label' in span;

/** The text in stretches, each cut where a list of links grows past `most`. A single name more is never cut. */
function stretches(text: RichText, most: number): { shown: RichText; rest: RichText }[] {
  for (let first = 0; first < text.length; first++) {
    if (!isName(text[first])) continue;
    let end = first + 1;
    while ((text[end] === ', ' || text[end] === ' and ') && isName(text[end + 1])) end += 2;
    const cut = first + 2 * most - 1;
    if (end - cut > 2)
      return [{ shown: text.slice(0, cut), rest: text.slice(cut, end) }, ...stretches(text.slice(end), most)];
    first = end;
  }
  return [{ shown: text, rest: [] }];
}

function Folded({
  text,
  most,
  now,
  linkClass,
}: {
  text: RichText;
  most: number;
  now: Seconds;
  linkClass: string;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const open = (button: HTMLElement): void => {
    // The button is about to go, so the focus moves on to the first name that it shows.
    const rest = button.previousElementSibling;
    setOpen(true);
    requestAnimationFrame(() => rest?.querySelector('a')?.focus());
  };
  return stretches(text, most).map(({ shown, rest }, n) => (
    <Fragment key={n}>
      <RichTextView text={shown} now={now} linkClass={linkClass} />
      <span data-folded className={isOpen ? undefined : 'hidden print:inline'}>
        <RichTextView text={rest} now={now} linkClass={linkClass} />
      </span>
      {rest.length > 0 && !isOpen && (
        <button
          type="button"
          data-unfolds
          className="link ml-1 print:hidden"
          onClick={(event) => open(event.currentTarget)}
        >
          and {rest.length / 2} more
        </button>
      )}
    </Fragment>
  ));
}

/** The sentence under a heading. With a mark it is a verdict, and its remark stands below it, quieter. */
export function Lead({
  text,
  mark,
  remark,
  now,
}: {
  text: RichText;
  mark?: Mark;
  remark: RichText;
  now: Seconds;
}): ReactNode {
  if (!mark) return <RichTextView text={text} now={now} />;
  return (
    <>
      <span data-verdict={mark} className="flex gap-2 text-base/6 text-ink sm:text-lg/6">
        <Glyph name={mark} className="mt-1 size-4!" />
        <span className="min-w-0">
          <Folded text={text} most={MOST_NAMES.verdict} now={now} linkClass="name inline-block font-semibold" />
        </span>
      </span>
      {remark.length > 0 && (
        <span data-remark className="mt-0.5 block pl-6 text-[0.8125rem]/5">
          <Folded text={remark} most={MOST_NAMES.remark} now={now} linkClass="name inline-block" />
        </span>
      )}
    </>
  );
}
