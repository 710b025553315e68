import type { z } from 'zod';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';

// The command line loads this file before it knows what to do, so it imports only types.

/** Where a page's command departs from the page. With none, it has the page's name, and a flag for each parameter. */
export interface PageCommand<Query> {
  name?: string;
  /** The parameters that go by position, as `<required>` or `[optional]`. By default they are the required ones. */
  arguments?: string[];
  /** The command's names for parameters whose own would say nothing. */
  renamed?: Record<string, string>;
  /** Parameters that have this value, and no flag. */
  fixed?: Record<string, string>;
  /** The route that `--json` prints. By default it is the page's path under /api/v1, and with none, the document. */
  json?: string;
  /** Flags that only `outcome` reads. */
  flags?: z.ZodObject;
  outcome?(query: Query, moment: FleetMoment, flags: URLSearchParams): Partial<Outcome>;
  /** With no server: the clusters that the answer needs, asked again as they are read. Null, the default, is all. */
  needs?(query: Query, moment: FleetMoment): string[] | null;
  /** With no server: the answer doesn't rest on what runs, so that isn't read. */
  logOnly?: true;
}

export interface Outcome {
  exitCode: number;
  /** Why it isn't 0, for stderr. */
  complaint: string;
  warnings: string[];
}

export const BAD_USAGE = 2;
/** What `wait` is waiting for may still happen. No process exits with it. */
export const NOT_YET = 75;

export interface Parameter {
  name: string;
  about: string | null;
  position: 'required' | 'optional' | null;
  isSwitch: boolean;
  choices: string[] | null;
}

/** All that the command line and the tools know of a command. */
export interface CommandDescription {
  name: string;
  summary: string;
  /** The route whose body `--json` prints. */
  route: string | null;
  parameters: Parameter[];
}

export interface Question {
  command: string;
  given: Record<string, string>;
  /** `short` is text with long lists cut. */
  form: 'short' | 'whole' | 'json';
  /** The terminal's columns. A pipe has none. */
  width?: number;
}

export interface Reply extends Outcome {
  output: string;
}

/** Asks a dashboard, in this process or on a server. */
export type Ask = (question: Question) => Promise<Reply>;
