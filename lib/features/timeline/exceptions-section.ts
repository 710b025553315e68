import type { RunContext } from '@/lib/core/display/run-context';
import { paragraph, section, type Section } from '@/lib/core/document/document';
import { auditOf, uncheckedNotes } from '@/lib/core/exceptions/exceptions';
import { withQuery } from '@/lib/core/pages/links';
import { capitalized } from '@/lib/core/text/words';

/** Where a prod run left the usual path. Most didn't, and say nothing. */
export function exceptionsSection({ run, moment, repository }: RunContext): Section | null {
  const audit = auditOf(run, moment, repository);
  if (!audit.exceptions.length) return null;
  return section(
    {
      title: 'Off the usual path',
      aside: [{ href: withQuery('/timeline', { exception: 'any' }), label: 'All exceptions' }],
    },
    paragraph([{ strong: capitalized(audit.exceptions.map(({ text }) => text).join('; ')) }, '.']),
    ...uncheckedNotes([audit], false).map((note) => paragraph(note, 'quiet')),
  );
}
