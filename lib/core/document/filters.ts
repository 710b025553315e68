import { RUN_STATUSES } from '@/lib/core/audit-log/run';
import { formatUtc, parseTime } from '@/lib/core/time/time';

/** How one parameter of a page shows in its filter bar, and how an export names it. */
export interface Filter {
  label: string;
  /** A `hidden` filter has no control, though links keep it. */
  control: 'select' | 'text' | 'time' | 'toggle' | 'hidden';
  /** A select's choices. Those of environments, clusters and modules are filled in from the fleet. */
  options?: readonly (string | { value: string; label: string })[];
  /** `all` names every environment, on a page where no value means prod. */
  takesAll?: boolean;
  /** What no value means. */
  none?: string;
  /** How an export names it, where its name and value won't do. `{}` stands for the value, and null says nothing. */
  words?: string | null;
}

/** A parameter of one of these names is that filter, on every page that doesn't say otherwise. */
export const USUAL_FILTERS: Record<string, Filter> = {
  environment: { label: 'Environment', control: 'select' },
  cluster: { label: 'Cluster', control: 'select' },
  module: { label: 'Module', control: 'select' },
  status: { label: 'Status', control: 'select', options: RUN_STATUSES },
  user: { label: 'User', control: 'text' },
  commit: { label: 'Commit', control: 'text' },
  branch: { label: 'Branch', control: 'text' },
  from: { label: 'From', control: 'time', none: 'The beginning' },
  to: { label: 'To', control: 'time', none: 'Now' },
  range: { label: 'Range', control: 'hidden', words: 'runs that {} in the range' },
  limit: { label: 'Limit', control: 'hidden', words: null },
  cursor: { label: 'Page', control: 'hidden', words: 'not the newest page' },
};

export function filterWords(name: string, { control, words }: Filter, value: string): string | null {
  if (words === null || (control === 'toggle' && ['0', 'false'].includes(value))) return null;
  const time = control === 'time' ? parseTime(value) : null;
  const shown = time === null || !value.includes(':') ? value : formatUtc(time);
  return (words ?? `${name} {}`).replace('{}', () => shown);
}
