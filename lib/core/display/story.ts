import type { LinkSpan, RichText } from '@/lib/core/document/rich-text';

// A run's story is a list of sections. Each is written once, and the page, the picture and the report lay it out.

/** A named fact, or with no name, an item of a list. */
export interface StoryEntry {
  name?: string | LinkSpan;
  text: RichText;
  /** Smaller, below the text. */
  note?: string | null;
  /** A picture leaves them out. */
  links?: LinkSpan[];
}

export interface StorySection {
  title: string;
  /** In this order: a `notice`, a known `reason`, the `outcome`, what may be the `cause`, each `card`, and wide `detail`. */
  place: 'notice' | 'reason' | 'outcome' | 'cause' | 'card' | 'detail';
  /** It tells of an open failure. */
  alarming?: boolean;
  opening?: RichText;
  entries?: StoryEntry[];
  /** A log's or a cluster's own words, for which a picture has room only in the `reason`. */
  quoted?: string | null;
  links?: LinkSpan[];
}
