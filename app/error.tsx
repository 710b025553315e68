'use client';

import type { ReactNode } from 'react';
import { PageHeader } from '@/components/ui/page-header';

export default function ErrorPage(): ReactNode {
  return (
    <>
      <PageHeader title="Error" heading="This page couldn't be shown.">
        That says nothing about the fleet. The server may have been restarted or upgraded; if it happens again, its log
        says why.
      </PageHeader>
      <button type="button" className="control self-start" onClick={() => location.reload()}>
        Load it again
      </button>
    </>
  );
}
