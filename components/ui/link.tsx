import NextLink from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

/** Never prefetched: a page holds hundreds, and what they lead to is live. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
