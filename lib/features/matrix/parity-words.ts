import type { Cell } from '@/lib/core/fleet/fleet';
import type { RichText } from '@/lib/core/document/rich-text';
import { listed, numberWord, spelled } from '@/lib/core/text/words';

/** One of the headline's two answers. The cells that it can't speak for are named once, after both. */
export interface ParityAnswer {
  words: RichText;
  unclear: Cell[];
}

function distinct(cells: Cell[], key: 'module' | 'cluster'): string[] {
  return [...new Set(cells.map((cell) => cell[key]))];
}

/** `arc on prod-a`, `two modules on three clusters` */
export function spread(cells: Cell[]): string {
  const [modules, clusters] = [distinct(cells, 'module'), distinct(cells, 'cluster')];
  const where = clusters.length === 1 ? listed(clusters) : spelled(clusters.length, 'cluster');
  return `${modules.length === 1 ? listed(modules) : spelled(modules.length, 'module')} on ${where}`;
}

export function moduleNames(cells: Cell[]): RichText {
  const modules = distinct(cells, 'module');
  if (modules.length <= 2) return [{ strong: listed(modules) }];
  return [{ strong: modules[0] ?? '' }, ` and ${numberWord(modules.length - 1)} more`];
}
