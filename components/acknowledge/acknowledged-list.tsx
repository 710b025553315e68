import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import type { AcknowledgedNote } from '@/lib/core/document/cards';
import { UndoButton } from './undo-button';

/** What someone has acknowledged, folded below the cards. */
export function AcknowledgedList({ notes, open }: { notes: AcknowledgedNote[]; open?: boolean }): ReactNode {
  if (!notes.length) return null;
  return (
    <details open={open} className="group/acknowledged -my-1 text-sm text-muted">
      <summary className="flex h-6 items-center gap-x-4 -outline-offset-2">
        <span className="link flex shrink-0 items-center gap-0.5">
          <ChevronRight size={14} aria-hidden className="group-open/acknowledged:rotate-90" />
          {notes.length} acknowledged
        </span>
        <span className="truncate group-open/acknowledged:hidden">{notes.map(({ title }) => title).join(' · ')}</span>
      </summary>
      <ul aria-label="Acknowledged" className="card my-1 divide-y">
        {notes.map(({ title, href, words, undoUrl }) => (
          <li key={`${title} ${href}`} className="flex items-baseline gap-4 px-3.5 py-2">
            <p className="min-w-0 flex-1 wrap-anywhere">
              <Link href={href} className="name font-medium text-ink">
                {title}
              </Link>
              . {words}
            </p>
            {undoUrl && <UndoButton url={undoUrl} label="Undo" className="link py-0.5 print:hidden" />}
          </li>
        ))}
      </ul>
    </details>
  );
}
