'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';

export function BadLink({ message }: { message: string }): ReactNode {
  return (
    <>
      <PageHeader title="This link can't be read" heading="This link can't be read.">
        {message}
      </PageHeader>
      <Link href={usePathname()} className="control self-start">
        Open this page without its filters
      </Link>
    </>
  );
}
