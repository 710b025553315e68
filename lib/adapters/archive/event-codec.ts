import type { DeployEvent } from '@/lib/core/audit-log/event';
import { intern } from '@/lib/core/text/outside-text';
import type { Database, SqlValue } from './database';

type Step = [DeployEvent['scope'], string, DeployEvent['status']];
type Origin = [string, string, string];

/** What tells one event from another, in each table that holds events. */
export const EVENT_COLUMNS = 'at, step, origin, cluster, duration';
/** Those of a row that `encode` made, within `json_each`. */
export const EVENT_VALUES = 'value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4';
export const WRITTEN_AT_VALUE = 'value ->> 5';

const NO_DURATION = -1;

/** Each crosses as one list of numbers. Without the format, SQLite would round a time's fraction. */
const LISTS = {
  ...{ at: 'at', step: 'step', origin: 'origin', cluster: 'cluster', duration: 'duration' },
  written: "iif(written_at IS NULL, '0', printf('%!.17g', written_at))",
};
const SELECT_LISTS = `SELECT ${Object.entries(LISTS)
  .map(([name, value]) => `group_concat(${value}) AS ${name}`)
  .join()}`;

/**
 * Events as rows of integers that point into a dictionary of terms: small on disk, quick to load, and loaded
 * events share their strings. libsql is slow per row, so rows cross in batches, as one text.
 */
export class EventCodec {
  private ids = new Map<string, number>();
  private terms: unknown[] = [];

  constructor(private readonly database: Database) {}

  /** For when the database is another file than it was. */
  forget(): void {
    this.ids = new Map();
    this.terms = [];
  }

  /** Not within a transaction, as `define` says. */
  idOf(text: string): number {
    const term = JSON.stringify(text);
    this.define([term]);
    return this.ids.get(term) as number;
  }

  /** Rows for `json_each`. Not within a transaction, as `define` says. */
  encode(events: readonly DeployEvent[]): string {
    const terms = events.map(({ scope, name, status, commit, branch, user, cluster }) =>
      [[scope, name, status], [commit, branch, user], cluster].map((term) => JSON.stringify(term)),
    );
    this.define(terms.flat());
    const rows = events.map(({ at, duration, writtenAt }, n) => [
      at,
      ...(terms[n] ?? []).map((term) => this.ids.get(term)),
      duration ?? NO_DURATION,
      writtenAt ?? null,
    ]);
    return JSON.stringify(rows);
  }

  /** The events that a query yields, in its order. It names the event columns and `written_at`. */
  select(query: string, ...values: SqlValue[]): DeployEvent[] {
    const row = this.database.get<Record<keyof typeof LISTS, string | null>>(
      `${SELECT_LISTS} FROM (${query})`,
      ...values,
    );
    if (!row?.at) return [];
    // After the events, so that it covers any that another process has just added.
    this.loadNewTerms();
    const list = (column: keyof typeof LISTS): number[] => JSON.parse(`[${row[column]}]`) as number[];
    const [steps, origins, clusters] = [list('step'), list('origin'), list('cluster')];
    const [durations, written] = [list('duration'), list('written')];
    const term = (ids: number[], place: number): unknown => this.terms[ids[place] as number];
    return list('at').map((at, place) => {
      const [step, origin] = [term(steps, place) as Step, term(origins, place) as Origin];
      const [duration, writtenAt] = [durations[place] as number, written[place]];
      const event: DeployEvent = {
        scope: step[0],
        name: step[1],
        at,
        status: step[2],
        commit: origin[0],
        branch: origin[1],
        user: origin[2],
        cluster: term(clusters, place) as string,
        duration: duration === NO_DURATION ? null : duration,
      };
      return writtenAt ? { ...event, writtenAt } : event;
    });
  }

  /** Terms are committed on their own, so that no id that we hold can be rolled back. */
  private define(terms: string[]): void {
    const missing = [...new Set(terms)].filter((term) => !this.ids.has(term));
    if (!missing.length) return;
    this.database.run('INSERT OR IGNORE INTO terms (json) SELECT value FROM json_each(?)', JSON.stringify(missing));
    this.loadNewTerms();
  }

  private loadNewTerms(): void {
    const row = this.database.get<{ terms: string }>(
      'SELECT json_group_array(json_array(id, json)) AS terms FROM terms WHERE id >= ?',
      this.terms.length,
    );
    for (const [id, json] of JSON.parse(row?.terms ?? '[]') as [number, string][]) {
      this.ids.set(json, id);
      this.terms[id] = JSON.parse(json, interned);
    }
  }
}

function interned(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? intern(value) : value;
}
