'use client';

import type { ReactNode } from 'react';
import type { ShownPage } from '@/lib/core/document/page';
import { AcknowledgeButton } from './acknowledge-button';
import { UndoButton } from './undo-button';

/** The button that acknowledges a run's open problem, or takes that back. */
export function AcknowledgeRun({ page: { heading, acknowledge } }: { page: ShownPage }): ReactNode {
  if (!acknowledge) return null;
  return acknowledge.done ? (
    <UndoButton url={acknowledge.url} label="Undo the acknowledgement" className="control print:hidden" />
  ) : (
    <AcknowledgeButton title={heading} urls={[acknowledge.url]} className="control print:hidden" />
  );
}
