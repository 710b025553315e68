import type { ReactNode } from 'react';
import type { Seconds } from '@/lib/domain/time';

export function Share(props: { subject: 'matrix' | 'timeline' | { runId: string }; asOf: Seconds }): ReactNode {
  return props.subject && null;
}
