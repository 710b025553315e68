import type { z } from 'zod';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Seconds } from '@/lib/core/time/time';
import type { PageCommand } from './command';
import type { Document } from './document';
import type { Filter } from './filters';

export interface PageContext {
  /** The fleet at the time that the link names. */
  moment: FleetMoment;
  /** It makes a whole address of a path, frozen at that time. */
  url: (path: string) => string;
  /** The document is for a file or a terminal, which can't ask again. */
  paper: boolean;
  /** A command asks. Its filters narrow the whole answer, since the other clusters may not have been read. */
  command: boolean;
  /** Names the look at a cluster that the browser has asked for. Without one, a page on screen contacts no cluster. */
  look: string | null;
}

export type Value = string | number | null | undefined;

/** A page as CSV. */
export interface Sheet {
  header: string[];
  /** Each is made only when the reader has taken the one before. */
  batches: AsyncIterator<Value[][]>;
}

/** All there is to a page. Its React, its exports, its command, its tool, its filter bar and its Share menu follow from this. */
export interface Page<Query extends z.ZodObject = z.ZodObject> {
  name: string;
  /** A `{name}` in it comes among the query's parameters. */
  path: string;
  /** The question that it answers. */
  summary: string;
  /** A page whose query has no `at` can't show the past. */
  query: Query;
  /** For parameters that aren't among the usual filters, or differ from them. */
  filters?: Record<string, Partial<Filter>>;
  command?: PageCommand<z.output<Query>>;
  /** The time that it shows, where that isn't `at`. */
  timeOf?(query: z.output<Query>): Seconds | undefined;
  document(query: z.output<Query>, context: PageContext): Document | Promise<Document>;
  /** Its CSV, where scripts need columns of their own. Otherwise the CSV holds the document's tables. */
  sheet?(query: z.output<Query>, context: PageContext): Sheet | Promise<Sheet>;
}

/** It gives the page's functions the type of its query. */
export function definePage<Query extends z.ZodObject>(page: Page<Query>): Page {
  return page;
}

/** A document with all that any form of it needs. */
export interface ShownPage extends Omit<Document, 'filters' | 'pinned' | 'notes'> {
  name: string;
  /** The page's path, filled in. */
  path: string;
  /** What the path names. */
  names: Record<string, string>;
  /** The page's own parameters alone, so that a link passes on nothing else that came with a request. */
  query: Record<string, string>;
  filters: (Filter & { name: string })[];
  /** The filters in force. Null for a page that has none to offer. */
  filterWords: string[] | null;
  notes: string[];
  asOf: Seconds;
  past: boolean;
  presentOnly: boolean;
  demo: boolean;
  /** What addresses begin with. */
  baseUrl: string;
}
