import { type FilteredPage, filtersOf } from '@/lib/core/report/filters';
import type { Shared } from './addresses';

export type Subject = FilteredPage;

export function sharedOf(subject: Subject, asOf: number, params: URLSearchParams): Shared {
  const usual = { asOf, presentOnly: false, names: {}, query: {} };
  return { ...usual, name: subject, path: `/${subject}`, query: filtersOf(subject, params).query };
}
