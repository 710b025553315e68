import type { ClusterMemory } from '@/lib/core/audit-log/cluster-memory';
import type { DeployEvent } from '@/lib/core/audit-log/event';
import { eventSetOf } from '@/lib/core/audit-log/event-set';
import type { Batch, Provenance } from '@/lib/core/audit-log/provenance';
import { messageOf, RequestError } from '@/lib/core/errors/errors';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import { archiveFileIn, inspect, openForWriting, openStandIn, requireWritable } from './archive-file';
import { Backlog } from './backlog';
import { ClusterTable } from './cluster-table';
import { Corrections } from './corrections';
import { codeOf, type Database } from './database';
import { OpenFile } from './displaced-file';
import { EventCodec } from './event-codec';
import { EventTable } from './event-table';
import { EvidenceTable, type Statement } from './evidence-table';
import { SignOuts } from './sign-outs';

const CAUSES: [RegExp, string][] = [
  [/FULL|ENOSPC|EDQUOT/, 'its disk is full. Free some space'],
  [/READONLY|EROFS|EACCES|EPERM/, 'it is read-only. Let this user write to its folder and files'],
  [/BUSY|LOCKED/, 'another process holds it locked. End that process, or let it finish'],
  [/IOERR/, 'its disk is full, read-only or failing. Check the disk'],
  [/CORRUPT|NOTADB/, 'it is corrupt. Stop the server and restore a backup'],
];

/** Cause and fix. */
export function whyUnwritable(file: string, error: unknown): string {
  const cause = CAUSES.find(([code]) => code.test(codeOf(error)))?.[1] ?? `${messageOf(error)}. Check its folder`;
  return `The archive ${file} can't be written: ${cause}.`;
}

/** Between writes of what was remembered, tries after a write has failed, and looks at whether the file is there. */
const FLUSH_MS = 2000;
const NOTICE_MS = 3_600_000;

/** A null folder is an archive in memory. Throws a UsageError for an archive that is corrupt or too new. */
export function openArchive(dir: string | null): Archive {
  const file = dir === null ? null : archiveFileIn(dir);
  if (file !== null) inspect(file);
  return new Archive(file);
}

/** Every event that was ever read. What the disk refuses of them waits in memory, with a warning. */
export class Archive {
  /** For other tables. Its writes do throw while the disk refuses them. */
  readonly database: Database;
  readonly corrections: Corrections;
  readonly signOuts: SignOuts;

  private readonly codec: EventCodec;
  private readonly events: EventTable;
  private readonly memories: ClusterTable;
  private readonly backlog = new Backlog();
  /** Null in memory, and while a stand-in takes the file's place. */
  private opened: OpenFile | null = null;
  /** Cause and fix, while it can't be written. */
  private fault: string | null = null;
  private notice: { text: string; until: number } | null = null;
  private closed = false;
  private readonly timer = setInterval(() => this.flush(), FLUSH_MS).unref();
  private readonly evidenceLogs = new Map<string, EvidenceLog<unknown>>();
  private readonly remembered = new Set<string>();
  private readonly listeners = new Set<() => void>();

  constructor(readonly file: string | null) {
    try {
      this.database = openForWriting(file);
      this.opened = file === null ? null : new OpenFile(file);
    } catch (error) {
      if (file === null) throw error;
      this.database = openStandIn(file);
      this.fault = whyUnwritable(file, error);
    }
    this.codec = new EventCodec(this.database);
    this.events = new EventTable(this.database, this.codec);
    this.memories = new ClusterTable(this.database);
    this.corrections = new Corrections(this.database, this.codec, (write) => this.writeNow(write));
    this.signOuts = new SignOuts(this.database, (key, statement) => this.writeRow(key, statement));
  }

  /** While it can't be written, and for a while after its file had to be saved. */
  get warning(): string | null {
    if (this.fault) return `${this.fault} New deploys are shown, and held in memory until it can.`;
    return this.notice?.text ?? null;
  }

  /** Once it is closed: what it could not store, and why. */
  get loss(): string | null {
    const { summary } = this.backlog;
    return summary && `Not stored: ${summary}. ${this.fault} What the sources still hold is read at the next start.`;
  }

  /** Stored when it returns, unless `warning` is set. `cluster` is the one that they were read from. */
  addEvents(cluster: string, events: readonly DeployEvent[], provenance: Provenance): void {
    if (!events.length || this.closed) return;
    if (this.fault === null && this.tryTo(() => this.events.add(cluster, events, provenance))) return;
    this.backlog.addEvents(cluster, events, provenance);
  }

  /** They count no longer, until they are read there again. If the disk refuses, the next start finds them anew. */
  withdrawEvents(cluster: string, events: readonly DeployEvent[]): void {
    if (!this.closed && this.fault === null) this.tryTo(() => this.events.withdraw(cluster, events));
  }

  /** Stored within seconds; at once for a cluster that is new. */
  remember(clusterId: string, memory: ClusterMemory): void {
    if (this.closed) return;
    this.backlog.memories.set(clusterId, memory);
    if (!this.remembered.has(clusterId) && this.fault === null) this.flush();
    this.remembered.add(clusterId);
  }

  /** In the order in which they were first remembered. */
  clusters(): Map<string, ClusterMemory> {
    const stored = this.memories.all();
    for (const [id] of stored) this.remembered.add(id);
    return new Map([...stored, ...this.backlog.memories]);
  }

  /** From the cluster's own sources, retracted ones included. Sorted by `at`. */
  eventsOf(cluster: string): DeployEvent[] {
    const stored = this.events.of(cluster);
    const waiting = this.backlog.batchesOf(cluster).flatMap(({ events }) => events);
    return waiting.length ? eventSetOf([...waiting, ...stored]).events : stored;
  }

  /** The same, by the read that first brought them. */
  batchesOf(cluster: string): Batch[] {
    return [...this.events.batchesOf(cluster), ...this.backlog.batchesOf(cluster)];
  }

  /** The one log of that kind. What is put there is stored when it returns, unless `warning` is set. */
  evidence<Fact>(kind: string): EvidenceLog<Fact> {
    let log = this.evidenceLogs.get(kind);
    if (!log) {
      log = new EvidenceLog(new EvidenceTable(this.database, kind, (key, statement) => this.writeRow(key, statement)));
      this.evidenceLogs.set(kind, log);
    }
    return log as EvidenceLog<Fact>;
  }

  /** For evidence that a person gives. What is put there is stored when it returns, or else it throws why not. */
  strictEvidence<Fact>(kind: string): EvidenceTable<Fact> {
    return new EvidenceTable(this.database, kind, (_, row) => this.writeNow(() => this.database.run(...row)));
  }

  /** Returns the function that stops listening. */
  onWarningChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): void {
    if (this.closed) return;
    this.flush();
    this.closed = true;
    clearInterval(this.timer);
    try {
      // libsql leaves the log behind; emptied, it lets the file be copied alone.
      this.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // The log keeps it all, and the next start reads it.
    }
    this.database.close();
  }

  private writeRow(key: string, statement: Statement): void {
    if (this.closed || (this.fault === null && this.tryTo(() => this.database.run(...statement)))) return;
    this.backlog.rows.set(key, statement);
  }

  /** For a write that someone waits for: it is refused rather than held in memory. */
  private writeNow<Result>(write: () => Result): Result {
    this.flush();
    let result: Result | undefined;
    const writeToDisk = (): void => {
      // No source would bring this again after a power cut, so it can't wait in the system's cache.
      this.database.exec('PRAGMA synchronous = FULL');
      try {
        result = write();
      } finally {
        this.database.exec('PRAGMA synchronous = NORMAL');
      }
    };
    if (this.fault === null && this.tryTo(writeToDisk)) return result as Result;
    throw new RequestError(507, 'not-stored', `${this.fault} Nothing was changed.`);
  }

  private flush(): void {
    const { backlog } = this;
    const done = this.tryTo(() => {
      for (const cluster of backlog.events.keys()) {
        for (const batch of backlog.batchesOf(cluster)) this.events.add(cluster, batch.events, batch);
        backlog.events.delete(cluster);
      }
      for (const [key, statement] of backlog.rows) {
        this.database.run(...statement);
        backlog.rows.delete(key);
      }
      // Last, since a memory says which stretches of history we hold whole.
      this.memories.write(backlog.memories);
      backlog.memories.clear();
    });
    if (done) this.announce(null, this.notice && this.notice.until > Date.now() ? this.notice : null);
  }

  private tryTo(write: () => void): boolean {
    try {
      this.keepOnDisk();
      write();
      return true;
    } catch (error) {
      this.announce(whyUnwritable(this.file ?? 'in memory', error), this.notice);
      return false;
    }
  }

  private keepOnDisk(): void {
    if (this.file === null) return;
    if (this.opened?.isDisplaced) {
      this.announce(this.fault, { text: this.opened.rescue(this.database), until: Date.now() + NOTICE_MS });
      this.opened = null;
    }
    if (this.opened) return;
    requireWritable(this.file);
    inspect(this.file);
    // First, or the writer would share the stand-in's read-only view of the log.
    this.database.close();
    this.codec.forget();
    try {
      this.database.replaceWith(openForWriting(this.file));
    } catch (error) {
      this.database.replaceWith(openStandIn(this.file));
      throw error;
    }
    this.opened = new OpenFile(this.file);
  }

  private announce(fault: string | null, notice: Archive['notice']): void {
    const before = this.warning;
    [this.fault, this.notice] = [fault, notice];
    if (this.warning !== before) for (const listener of this.listeners) listener();
  }
}
