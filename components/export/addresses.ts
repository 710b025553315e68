import type { ShownPage } from '@/lib/core/document/page';
import { withQuery } from '@/lib/core/pages/links';

export type Shared = Pick<ShownPage, 'name' | 'path' | 'names' | 'query' | 'asOf' | 'presentOnly'>;

/** `copy` is the Markdown together with its HTML. */
export function exportUrl(
  { name, path, names, query }: Shared,
  format: 'png' | 'md' | 'csv' | 'copy',
  at: string,
): string {
  if (format === 'copy') return withQuery('/api/view/report', { ...query, at, of: name, ...names });
  return withQuery(`/api/v1/export${path === '/' ? `/${name}` : path}.${format}`, { ...query, at });
}
