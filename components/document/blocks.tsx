import { clsx } from 'clsx';
import { ChevronRight, TriangleAlert } from 'lucide-react';
import { type ComponentType, Fragment, type ReactNode } from 'react';
import { AcknowledgedList } from '@/components/acknowledge/acknowledged-list';
import { AttentionCards } from '@/components/ui/attention-cards';
import { Caveat } from '@/components/ui/caveat';
import { Command } from '@/components/ui/command';
import { Glyph } from '@/components/ui/glyph';
import { AnyLink, Links } from '@/components/ui/links';
import { ShowAll } from '@/components/ui/show-all';
import { type Block, type Commands, firstChange, type Item, type Section } from '@/lib/core/document/document';
import { stepText } from '@/lib/core/document/paper';
import { hrefOf } from '@/lib/core/document/rich-text';
import type { Seconds } from '@/lib/core/time/time';
import { RichTextView } from './rich-text';
import { TableView } from './table';

/** The React of a page's custom blocks, by their names. */
export type Parts = Record<string, ComponentType<{ data: never; now: Seconds }>>;

export interface BlockContext {
  now: Seconds;
  /** The page's own path, to which no card needs to lead. */
  path: string;
  parts: Parts;
}

const WIDTHS = { narrow: 'grow basis-80', half: 'grow basis-[34rem]', most: 'grow-2 basis-3/5' };

function ItemView({ item: { mark, text, note, links }, now }: { item: Item; now: Seconds }): ReactNode {
  return (
    <div className="flex flex-wrap items-baseline justify-between gap-x-4">
      <div className="flex min-w-0 gap-1.5">
        {mark && <Glyph name={mark} className="mt-[3px]" />}
        <div className="min-w-0 wrap-break-word">
          {mark && <span className="sr-only">{mark}: </span>}
          <RichTextView text={text} now={now} />
          {note && <div className="text-muted">{note}</div>}
        </div>
      </div>
      <Links links={links} />
    </div>
  );
}

function ListView({ items, now }: { items: Item[]; now: Seconds }): ReactNode {
  if (!items.every(({ name }) => name)) {
    return (
      <ul className="flex flex-col gap-1.5">
        {items.map((item, n) => (
          <li key={n}>
            <ItemView item={item} now={now} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5">
      {items.map(({ name, ...item }, n) => (
        <Fragment key={n}>
          <dt className="text-muted">
            {typeof name === 'object' ? <AnyLink link={name} className="name text-ink" /> : name}
          </dt>
          <dd>
            <ItemView item={item} now={now} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function CommandsView({ block, now }: { block: Commands; now: Seconds }): ReactNode {
  const warned = firstChange(block);
  return (
    <div
      role="group"
      aria-label={warned ? 'Changes the cluster' : 'Commands'}
      className={clsx('flex flex-col gap-2', warned && 'border-l-2 border-warn pl-3')}
    >
      {block.steps.map((step, n) => (
        <div key={n}>
          {step === warned && (
            <p className="mb-2 flex items-center gap-1.5 font-semibold text-warn">
              <TriangleAlert size={13} aria-hidden />
              Changes the cluster.
            </p>
          )}
          {step.purpose && (
            <p className={clsx('wrap-anywhere', step.line && 'mb-1 text-muted')}>
              <RichTextView text={stepText(step)} now={now} linkClass="link" />
            </p>
          )}
          {step.line && <Command command={step.line} />}
        </div>
      ))}
    </div>
  );
}

function SectionView({ section, context }: { section: Section; context: BlockContext }): ReactNode {
  const { title, aside, blocks, alarming, folded, width } = section;
  const keys = keysOf(blocks);
  const Head = folded ? 'summary' : 'div';
  const remark = aside && (
    <div className="min-w-0 text-muted">
      <RichTextView text={aside} now={context.now} linkClass="link" />
    </div>
  );
  // A fold's heading is a button, which may hold no link.
  const isRemarkInside = folded && aside?.some(hrefOf);
  const content = (
    <>
      <Head
        className={clsx(
          'flex flex-wrap items-baseline gap-x-4 px-4 py-2 sm:py-3 -outline-offset-2',
          !folded && 'justify-between',
        )}
      >
        <h2 className="min-w-0 text-base font-semibold wrap-anywhere">
          {folded && (
            <ChevronRight size={14} aria-hidden className="mr-1 inline text-muted group-open/section:rotate-90" />
          )}
          {title}
        </h2>
        {!isRemarkInside && remark}
      </Head>
      {isRemarkInside && <div className="px-4 pb-2">{remark}</div>}
      {blocks.map((block, n) => (
        <div
          key={keys[n]}
          className={block.kind === 'table' ? 'border-t' : 'px-4 pb-2 sm:pb-3 empty:hidden [:has(table)+&]:pt-3'}
        >
          <BlockView block={block} title={title} context={context} />
        </div>
      ))}
    </>
  );
  return (
    <section
      aria-label={title}
      className={clsx(
        'card min-w-0 overflow-clip text-sm',
        alarming && 'card-failed',
        width ? WIDTHS[width] : 'basis-full',
      )}
    >
      {folded ? <details className="group/section">{content}</details> : content}
    </section>
  );
}

/** A section within another is a heading or a fold, and no card. */
function SubsectionView({ section, context }: { section: Section; context: BlockContext }): ReactNode {
  const { title, aside, blocks, alarming, folded } = section;
  const content = blocks.map((block, n) => (
    <div key={n} className={block.kind === 'section' ? 'mt-3' : 'mt-1.5'}>
      <BlockView block={block} title={title} context={context} />
    </div>
  ));
  if (folded) {
    return (
      <details>
        <summary className="w-fit text-muted hover:text-ink">{title}</summary>
        {content}
      </details>
    );
  }
  return (
    <section aria-label={title} className={clsx('wrap-anywhere', alarming && 'rounded-md bg-fail-fill px-3 py-2.5')}>
      <div className="flex flex-wrap justify-between gap-x-4">
        <h3 className="font-semibold">
          {alarming && <Glyph name="failed" className="mr-1.5" />}
          {title}
        </h3>
        {aside && (
          <div className="text-muted">
            <RichTextView text={aside} now={context.now} linkClass="link" />
          </div>
        )}
      </div>
      {content}
    </section>
  );
}

function BlockView({ block, title, context }: { block: Block; title: string; context: BlockContext }): ReactNode {
  const { now, path, parts } = context;
  switch (block.kind) {
    case 'section':
      return <SubsectionView section={block} context={context} />;
    case 'table':
      return <TableView table={block} title={title} now={now} />;
    case 'list':
      return <ListView items={block.items} now={now} />;
    case 'commands':
      return <CommandsView block={block} now={now} />;
    case 'quote':
      return (
        <pre className="rounded-md border bg-subtle px-3 py-2 text-xs/5 wrap-anywhere whitespace-pre-wrap">
          {block.text}
        </pre>
      );
    case 'paragraph': {
      const text = <RichTextView text={block.text} now={now} />;
      if (block.tone === 'caveat') return <Caveat>{text}</Caveat>;
      return <p className={clsx('text-sm wrap-break-word', block.tone === 'quiet' && 'text-muted')}>{text}</p>;
    }
    case 'cards':
      return (
        <>
          <AttentionCards cards={block.cards} here={path} />
          <ShowAll shown={block.cards.length} more={block.leftOut ?? 0} />
          <AcknowledgedList notes={block.acknowledged} open />
        </>
      );
    case 'custom': {
      const Part = parts[block.name];
      return Part && <Part data={block.data as never} now={now} />;
    }
    case 'lanes':
      return null;
  }
}

/** A block keeps its state, such as a half-typed form, while others come and go above it. */
function keysOf(blocks: Block[]): string[] {
  const names = blocks.map((block) => ('title' in block ? block.title : 'name' in block ? block.name : block.kind));
  return names.map((name, n) => `${name} ${names.slice(0, n).filter((other) => other === name).length}`);
}

export function Blocks({
  blocks,
  title,
  context,
}: {
  blocks: Block[];
  title: string;
  context: BlockContext;
}): ReactNode {
  const keys = keysOf(blocks);
  return (
    <div className="flex flex-wrap gap-2.5 sm:gap-4 print:*:basis-full!">
      {blocks.map((block, n) =>
        block.kind === 'section' ? (
          <SectionView key={keys[n]} section={block} context={context} />
        ) : (
          <div
            key={keys[n]}
            className={clsx(
              'flex min-w-0 basis-full flex-col gap-4 empty:hidden',
              block.kind === 'table' && 'card overflow-clip',
            )}
          >
            <BlockView block={block} title={title} context={context} />
          </div>
        ),
      )}
    </div>
  );
}
