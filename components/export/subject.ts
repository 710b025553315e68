import { healthPath, runPath } from '@/lib/core/pages/links';
import { type FilteredPage, filtersOf } from '@/lib/core/report/filters';
import type { Shared } from './addresses';

export type Subject = FilteredPage | { runId: string } | { health: [cluster: string, module: string] };

export function sharedOf(subject: Subject, asOf: number, params: URLSearchParams): Shared {
  const usual = { asOf, presentOnly: false, names: {}, query: {} };
  if (typeof subject === 'string') {
    return {
      ...usual,
      name: subject,
      path: subject === 'matrix' ? '/' : `/${subject}`,
      query: filtersOf(subject, params).query,
    };
  }
  if ('runId' in subject) return { ...usual, name: 'run', path: runPath(subject.runId), names: { id: subject.runId } };
  const [id, module] = subject.health;
  return { ...usual, name: 'health', path: healthPath(id, module), names: { id, module }, presentOnly: true };
}
