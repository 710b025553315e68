import * as Menu from '@radix-ui/react-dropdown-menu';
import { Download, FileText, Image, Link2, type LucideIcon, Monitor, Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { useUrlState } from '@/lib/client/use-url-state';
import { formatUtc } from '@/lib/core/time/time';
import { copyLink, copyPicture, copyReport, download } from './actions';
import { Outcome, useOutcome } from './outcome';
import { ShareButton } from './share-button';
import { exportUrl, type Shared } from './addresses';
import { frozenLink } from '@/lib/core/document/paper';

function Item({ icon: Icon, label, hint, onSelect }: ItemProps): ReactNode {
  return (
    <Menu.Item
      onSelect={onSelect}
      textValue={label}
      className="flex cursor-pointer gap-2.5 rounded-md px-2.5 py-1.5 -outline-offset-2 data-highlighted:bg-hover"
    >
      <Icon size={15} aria-hidden className="mt-0.5 shrink-0 text-muted" />
      <span>
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </Menu.Item>
  );
}

interface ItemProps {
  icon: LucideIcon;
  label: string;
  hint?: string;
  onSelect: () => void;
}

const Separator = (): ReactNode => <Menu.Separator className="my-1 border-t" />;

export function ShareMenu({ page }: { page: Shared }): ReactNode {
  const url = useUrlState();
  const { outcome, attempt, dismiss } = useOutcome();
  const address = (format: Parameters<typeof exportUrl>[1]): string => exportUrl(page, format, url.get('at'));
  const moment = page.presentOnly ? null : formatUtc(page.asOf);
  return (
    <>
      {/* A modal menu would lock scrolling with a style element, which the content policy refuses. */}
      <Menu.Root defaultOpen modal={false}>
        <Menu.Trigger asChild>
          <ShareButton />
        </Menu.Trigger>
        <Menu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          loop
          className="card z-50 max-h-(--radix-dropdown-menu-content-available-height) w-72 overflow-y-auto border-line-strong p-1 text-sm shadow-xl outline-none print:hidden"
        >
          <Item
            icon={Image}
            label="Copy picture"
            hint="With its time, filters, legend and link"
            onSelect={() => attempt('Painting the picture…', copyPicture(address('png')))}
          />
          <Item
            icon={FileText}
            label="Copy for an incident doc"
            hint="Markdown in GitHub, rich text elsewhere"
            onSelect={() => attempt('Writing the report…', copyReport(address('copy')))}
          />
          <Item
            icon={Link2}
            label={moment ? 'Copy link to this moment' : 'Copy link'}
            hint={moment ?? 'It opens on a new look at the cluster'}
            onSelect={() => attempt('Copying…', copyLink(frozenLink({ ...page, baseUrl: location.origin }), moment))}
          />
          <Separator />
          <Item
            icon={Download}
            label="Download PNG"
            onSelect={() => attempt('Painting the picture…', download(address('png')))}
          />
          <Item
            icon={Download}
            label="Download Markdown"
            onSelect={() => attempt('Writing the report…', download(address('md')))}
          />

          <Item
            icon={Download}
            label="Download CSV"
            onSelect={() => attempt('Downloading…', download(address('csv')))}
          />
          <Separator />
          <Item icon={Printer} label="Print" onSelect={() => setTimeout(print)} />
          {page.name === 'matrix' && (
            <Item icon={Monitor} label="Wall screen" onSelect={() => url.set({ wall: '1' })} />
          )}
        </Menu.Content>
      </Menu.Root>
      <Outcome outcome={outcome} onDismiss={dismiss} />
    </>
  );
}
