import type { List } from '@/lib/core/workloads/resource';
import type { Listing } from '@/lib/core/workloads/snapshot';
import type { KeptObject } from './objects';

export interface LiveSink {
  /** All that a list now holds. With a gap, that is a part of it or nothing. */
  listed(list: List, objects: readonly KeptObject[], gap: Listing['gap']): void;
  /** The API server's, as `1.35`; null when it didn't say. */
  version(version: string | null): void;
}

/** A list that the cluster refuses is asked for again only hourly, unless one of these is called. */
export interface LiveWatch {
  /** A deploy has ended, which may have brought a new kind or a new API server. */
  deployed(): void;
  askAgain(lists: readonly List[]): void;
}

/** Reads the small kinds of one cluster. Nothing throws: what fails is a gap. */
export interface LiveReader {
  readOnce(lists: readonly List[], sink: LiveSink): Promise<void>;
  /** It watches until `signal` aborts. */
  watch(lists: readonly List[], sink: LiveSink, signal: AbortSignal): LiveWatch;
  /** Whether each list could be watched. */
  check(lists: readonly List[]): Promise<Listing[]>;
}

export interface LiveStateSource {
  /** The same one until the cluster's connection changes; null where it isn't contacted. */
  readerOf(clusterId: string): LiveReader | null;
}

/** How much of a cluster's workloads can be watched. None of it is needed to read its audit log. */
export interface LiveCheck {
  outcome: 'ok' | 'limited' | 'skipped';
  detail: string;
  fix: string | null;
}
