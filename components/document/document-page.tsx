'use client';

import { type ComponentType, createContext, type ReactNode, useState } from 'react';
import { Glyph } from '@/components/ui/glyph';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { fetchJson } from '@/lib/client/fetch-json';
import { useUrlState } from '@/lib/client/use-url-state';
import { useView } from '@/lib/client/use-view';
import type { Cards } from '@/lib/core/document/cards';
import { remarkOf } from '@/lib/core/document/document';
import type { ShownPage } from '@/lib/core/document/page';
import { withCommands } from '@/lib/core/document/rich-text';
import { withQuery } from '@/lib/core/pages/links';
import type { Live } from '@/lib/core/pages/live';
import { BannerCards } from './banner-cards';
import { Blocks, type Parts } from './blocks';
import { PageFilters } from './filter-bar';
import { Lead } from './lead';
import { RichTextView } from './rich-text';

export interface OwnReact {
  parts?: Parts;
  /** It stands before the filters. */
  Switch?: ComponentType;
  /** It stands beside the Share menu. */
  Tools?: ComponentType<{ page: ShownPage }>;
}

/** Lets a part ask for its page again, with parameters that stay out of the address. */
export const AskAgain = createContext<(more: Record<string, string>) => Promise<void>>(() => Promise.resolve());

function Pager({ next }: { next: ShownPage['next'] }): ReactNode {
  const url = useUrlState();
  if (!next && !url.get('cursor')) return null;
  return (
    <nav aria-label="More runs" className="flex gap-2 print:hidden">
      {url.get('cursor') && (
        <Link href={url.hrefWith({})} className="control">
          Back to the newest
        </Link>
      )}
      {next && (
        <Link href={url.hrefWith({ cursor: next })} className="control ml-auto">
          Older runs
        </Link>
      )}
    </nav>
  );
}

export function DocumentPage({ live, parts = {}, Switch, Tools }: OwnReact & { live: Live<ShownPage> }): ReactNode {
  const [asked, setAsked] = useState<{ after: string; live: Live<ShownPage> } | null>(null);
  const page = useView(asked?.after === live.url ? asked.live : live);
  const askAgain = async (more: Record<string, string>): Promise<void> => {
    const { pathname, searchParams } = new URL(live.url, location.origin);
    setAsked({
      after: live.url,
      live: await fetchJson(withQuery(pathname, { ...Object.fromEntries(searchParams), ...more })),
    });
  };
  const { title, mark, lead = [], asOf: now, filterWords, unseen = [], notes } = page;
  const banner = page.blocks.find((block): block is Cards => block.kind === 'cards' && block.banner === true);
  const remark = remarkOf(page);
  const heading = (
    <>
      {mark && <Glyph name={mark} className="mr-2 size-5! -translate-y-0.5" />}
      {page.heading}
    </>
  );
  return (
    <AskAgain value={askAgain}>
      <PageHeader
        title={page.tab ?? [title, ...(filterWords ?? [])].join(', ')}
        heading={heading}
        asOf={now}
        note={page.aside}
      >
        {lead.some(Boolean) && <Lead text={lead} mark={page.leadMark} remark={remark?.text ?? []} now={now} />}
      </PageHeader>
      {banner && <BannerCards block={banner} />}
      <PageFilters page={page} start={Switch && <Switch />} tools={Tools && <Tools page={page} />} />
      <Blocks
        blocks={page.blocks.filter((block) => block !== banner && block !== remark)}
        title={title}
        context={{ now, path: page.path, parts }}
      />
      <Pager next={page.next} />
      <ul aria-label="Notes" className="-mt-1 flex flex-col gap-0.5 text-xs wrap-anywhere text-muted empty:hidden">
        {[...new Set([...unseen, ...notes])].map((note) => (
          <li key={note}>
            <RichTextView text={withCommands(note)} now={now} />
          </li>
        ))}
      </ul>
    </AskAgain>
  );
}
