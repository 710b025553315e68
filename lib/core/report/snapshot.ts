import type { RichText } from '@/lib/core/document/rich-text';
import type { Seconds } from '@/lib/core/time/time';

/** What a picture or a report says of itself, so that it can be understood far from the dashboard. */
export interface Snapshot {
  /** `Matrix`, `Timeline`, `Run` */
  title: string;
  /** The page's answer, in a sentence, and the one after it. */
  heading: string;
  lead: RichText;
  asOf: Seconds;
  past: boolean;
  demo: boolean;
  /** Null for a page that has none to offer. */
  filters: string[] | null;
  /** The clusters that couldn't be read or are out of date, a sentence per cause. */
  unseen: string[];
  /** The page, frozen at `asOf`. */
  link: string;
}
