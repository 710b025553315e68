import clsx from 'clsx';
import type { ReactNode } from 'react';
import { AcknowledgeButton } from '@/components/acknowledge/acknowledge-button';
import type { AttentionCard } from '@/lib/core/document/cards';
import { CARD_MARKS } from '@/lib/core/document/document';
import { CommandWords } from './command';
import { CopyButton } from './copy-button';
import { Glyph } from './glyph';
import { Link } from './link';
import { AnyLink } from './links';
import { PhraseText } from './phrase-text';
import { StepBar } from './step-bar';

/** A command is never shown without its purpose. More than one step would crowd the matrix out, so those fold. */
function Todo({ steps }: { steps: NonNullable<AttentionCard['todo']> }): ReactNode {
  const items = steps.map(({ purpose, line, href }, n) => (
    <div key={n} className="text-xs">
      <p className="wrap-break-word text-muted">
        {line && <span className="font-medium text-warn">Changes the cluster: </span>}
        <PhraseText phrase={[purpose]} /> {href && <AnyLink link={{ href, label: 'Open' }} className="link" />}
      </p>
      {line && (
        <span className="flex min-w-0 items-center gap-1">
          <code className="min-w-0 wrap-anywhere">
            <CommandWords command={line} />
          </code>
          <CopyButton text={line} label="Copy the command" />
        </span>
      )}
    </div>
  ));
  if (items.length < 2) return items;
  return (
    <details>
      <summary className="link cursor-pointer text-sm">What to do</summary>
      <div className="mt-1 flex flex-col gap-1.5">{items}</div>
    </details>
  );
}

function Card({
  card: { kind, title, lines, link, steps, todo, acknowledgeUrls = [] },
  here,
}: {
  card: AttentionCard;
  here?: string;
}): ReactNode {
  return (
    <li
      className={clsx(
        'card flex min-w-0 break-inside-avoid flex-col gap-0.5 px-3.5 py-2',
        kind === 'failed' && 'card-failed',
      )}
    >
      <div className="flex items-baseline gap-2">
        <Glyph name={CARD_MARKS[kind]} className="translate-y-0.5" />
        <h2 className="min-w-0 flex-1 font-semibold wrap-break-word">{title}</h2>
      </div>
      <div className="flex-1 text-sm/5 text-muted">
        {lines.map(({ text, href }, n) => (
          <p key={n} className={(kind === 'running' || kind === 'waiting') && n === 0 ? 'truncate' : 'wrap-break-word'}>
            {href ? (
              <Link href={href} className="name">
                <PhraseText phrase={text} />
              </Link>
            ) : (
              <PhraseText phrase={text} />
            )}
          </p>
        ))}
      </div>
      {todo && (
        <div data-todo className="contents">
          <Todo steps={todo} />
        </div>
      )}
      <div className="flex items-center gap-4">
        <div className="min-w-0 flex-1">{steps.length > 1 && <StepBar steps={steps} />}</div>
        <AcknowledgeButton
          title={title}
          urls={acknowledgeUrls}
          className="text-sm text-muted hover:text-ink hover:underline print:hidden"
        />
        {link.href !== here && <AnyLink link={link} className="link text-sm whitespace-nowrap print:hidden" />}
      </div>
    </li>
  );
}

export function AttentionCards({
  cards,
  label = 'Needs attention',
  here,
}: {
  cards: AttentionCard[];
  label?: string;
  /** The page's own path, to which no card needs to lead. */
  here?: string;
}): ReactNode {
  if (!cards.length) return null;
  return (
    <ul
      aria-label={label}
      className={clsx('grid gap-3 md:grid-cols-2', cards.length === 4 ? 'xl:grid-cols-4' : 'xl:grid-cols-3')}
    >
      {cards.map((card) => (
        <Card key={card.key} card={card} here={here} />
      ))}
    </ul>
  );
}
