'use client';

import type { ReactNode } from 'react';
import { Command } from '@/components/ui/command';
import type { ImportOffer } from '@/lib/features/import/offer';
import { ImportForm } from './import-form';

export function ImportDump({ data: offer }: { data: ImportOffer }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <p className="text-muted">Ask someone who can reach {offer.cluster} for the output of this. It only reads.</p>
      <Command command={offer.command} />
      {offer.refusal ? <p className="text-muted">{offer.refusal}</p> : <ImportForm offer={offer} />}
    </div>
  );
}
