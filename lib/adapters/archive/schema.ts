import type { Database } from './database';
import { type MigrationStep, TO_FORMAT_3 } from './format-3';

/** "OSDC" in ASCII: marks the file as ours. */
export const APPLICATION_ID = 0x4f534443;

const EVENTS_SCHEMA = `
  CREATE TABLE terms (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE);

  CREATE TABLE events (
    source INTEGER NOT NULL,   -- term: the cluster that it was read from
    at INTEGER NOT NULL,
    step INTEGER NOT NULL,     -- term: [scope, name, status]
    origin INTEGER NOT NULL,   -- term: [commit, branch, user]
    cluster INTEGER NOT NULL,  -- term: the cluster that it names
    duration INTEGER NOT NULL, -- -1 for none
    PRIMARY KEY (source, at, step, origin, cluster, duration)
  ) WITHOUT ROWID;

  CREATE TABLE clusters (id TEXT PRIMARY KEY, memory TEXT NOT NULL);

  CREATE VIEW event_log AS
    SELECT json_extract(source.json, '$') AS source, strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch') AS time,
      json_extract(step.json, '$[0]') AS scope, json_extract(step.json, '$[1]') AS name,
      json_extract(step.json, '$[2]') AS status, json_extract(origin.json, '$[0]') AS sha,
      json_extract(origin.json, '$[1]') AS branch, json_extract(origin.json, '$[2]') AS user,
      json_extract(cluster.json, '$') AS cluster, nullif(duration, -1) AS duration
    FROM events
    JOIN terms source ON source.id = events.source JOIN terms step ON step.id = events.step
    JOIN terms origin ON origin.id = events.origin JOIN terms cluster ON cluster.id = events.cluster;
`;

const OUTBOX_SCHEMA = `
  CREATE TABLE alert_memory (cluster TEXT PRIMARY KEY, memory TEXT NOT NULL);

  CREATE TABLE outbox (
    position INTEGER PRIMARY KEY,
    webhook TEXT NOT NULL, -- its name; a URL is never stored
    id TEXT NOT NULL,
    alert TEXT NOT NULL,
    UNIQUE (webhook, id)
  );
`;

const DIAGNOSES_SCHEMA = `
  CREATE TABLE diagnoses (
    cluster TEXT NOT NULL,
    module TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    failed_at INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (cluster, module, failed_at, started_at)
  );
`;

const ADD_EVIDENCE = `
  CREATE TABLE evidence (
    kind TEXT NOT NULL,
    cluster TEXT NOT NULL,
    subject TEXT NOT NULL,
    began_at INTEGER NOT NULL,
    ended_at INTEGER,
    read_at INTEGER NOT NULL,
    fact TEXT NOT NULL,
    PRIMARY KEY (kind, cluster, subject, began_at)
  );

  -- Of two attempts that began in one second, the second moves by a second and so keeps its diagnosis.
  INSERT OR IGNORE INTO evidence
    SELECT 'diagnosis', cluster, module,
      started_at - 1 + row_number() OVER (PARTITION BY cluster, module, started_at ORDER BY failed_at), failed_at,
      coalesce(iif(json_valid(body), body ->> 'takenAt', NULL), failed_at), body
    FROM diagnoses;

  DROP TABLE diagnoses;
`;

const EVENT_KEY = `
    at INTEGER NOT NULL, step INTEGER NOT NULL, origin INTEGER NOT NULL, cluster INTEGER NOT NULL,
    duration INTEGER NOT NULL`;

/** New columns are null in old rows, so no event is rewritten. */
const ADD_PROVENANCE = `
  ALTER TABLE events ADD via INTEGER;       -- term: the context or file that first yielded it
  ALTER TABLE events ADD read_at INTEGER;
  ALTER TABLE events ADD written_at REAL;   -- where the order of writing contradicts its time
  ALTER TABLE events ADD withdrawn INTEGER; -- it was another cluster's, and its source has been put right

  CREATE TABLE imports (id INTEGER PRIMARY KEY, cluster TEXT NOT NULL, read_at INTEGER NOT NULL, dump TEXT NOT NULL);

  CREATE TABLE imported_events (
    import INTEGER NOT NULL, ${EVENT_KEY}, written_at REAL,
    PRIMARY KEY (import, at, step, origin, cluster, duration)
  ) WITHOUT ROWID;

  CREATE TABLE retractions (
    id INTEGER PRIMARY KEY,
    cluster TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    what TEXT NOT NULL,
    records INTEGER NOT NULL,
    import INTEGER, -- the one that it undoes; it then has no retracted_events
    restored_at INTEGER
  );

  CREATE TABLE retracted_events (
    retraction INTEGER NOT NULL, ${EVENT_KEY},
    PRIMARY KEY (retraction, at, step, origin, cluster, duration)
  ) WITHOUT ROWID;

  -- By these a server notices what another process has done.
  CREATE TABLE revisions (id INTEGER PRIMARY KEY, cluster TEXT NOT NULL, kind TEXT NOT NULL);

  DROP VIEW event_log;

  CREATE VIEW event_log AS
    WITH standing AS (SELECT * FROM retractions WHERE restored_at IS NULL),
    sightings AS (
      SELECT (SELECT json_extract(json, '$') FROM terms WHERE id = source) AS source, at, step, origin, cluster,
        duration, (SELECT json_extract(json, '$') FROM terms WHERE id = via) AS via, read_at,
        withdrawn IS NULL AS stands
      FROM events
      UNION ALL
      SELECT imports.cluster, at, step, origin, imported_events.cluster, duration, 'import:' || id, read_at,
        NOT EXISTS (SELECT 1 FROM standing WHERE standing.import = imports.id)
      FROM imported_events JOIN imports ON imports.id = import
    ),
    once AS (
      SELECT source, at, step, origin, cluster, duration, via, min(coalesce(read_at, 0)) AS read_at,
        sum(stands) AS stands
      FROM sightings GROUP BY source, at, step, origin, cluster, duration
    )
    SELECT source, strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch') AS time,
      json_extract(step.json, '$[0]') AS scope, json_extract(step.json, '$[1]') AS name,
      json_extract(step.json, '$[2]') AS status, json_extract(origin.json, '$[0]') AS sha,
      json_extract(origin.json, '$[1]') AS branch, json_extract(origin.json, '$[2]') AS user,
      json_extract(cluster.json, '$') AS cluster, nullif(duration, -1) AS duration, via AS read_from,
      strftime('%Y-%m-%dT%H:%M:%SZ', nullif(read_at, 0), 'unixepoch') AS read_at,
      stands = 0 OR EXISTS (
        SELECT 1 FROM standing JOIN retracted_events AS hidden ON hidden.retraction = standing.id
        WHERE (standing.cluster, hidden.at, hidden.step, hidden.origin, hidden.cluster, hidden.duration)
          = (once.source, once.at, once.step, once.origin, once.cluster, once.duration)
      ) AS retracted
    FROM once
    JOIN terms step ON step.id = once.step JOIN terms origin ON origin.id = once.origin
    JOIN terms cluster ON cluster.id = once.cluster;
`;

/** Entry N takes an archive from format N to N + 1. Once released, an entry never changes: add another. */
const MIGRATIONS: MigrationStep[][] = [
  [EVENTS_SCHEMA, OUTBOX_SCHEMA, DIAGNOSES_SCHEMA],
  [ADD_EVIDENCE, ADD_PROVENANCE],
  TO_FORMAT_3,
];

export const FORMAT_VERSION = MIGRATIONS.length;

export function formatOf(database: Database): number {
  return Number(database.pragma('user_version'));
}

/** All steps or none. */
export function migrate(database: Database, migrations = MIGRATIONS): void {
  const format = migrations.length;
  if (formatOf(database) >= format) return;
  database.transaction(() => {
    // The format is read again under the lock, since another process may have been quicker.
    const from = formatOf(database);
    if (from >= format) return;
    for (const step of migrations.slice(from).flat()) {
      if (typeof step === 'string') database.exec(step);
      else step(database);
    }
    if (from > 0) database.exec('CREATE TABLE IF NOT EXISTS vacuum_due (unused)');
    database.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${format}`);
  });
}

/**
 * What a migration removed is still in the file's free space and in its log, and may be a secret. The table
 * `vacuum_due` outlasts a crash, a full disk or another process's read, so that the next start tries again.
 */
export function eraseLeftovers(database: Database): void {
  if (!database.get("SELECT 1 FROM sqlite_schema WHERE name = 'vacuum_due'")) return;
  database.exec('VACUUM');
  const isBlocked = database.pragma('wal_checkpoint(TRUNCATE)') !== 0;
  if (!isBlocked) database.exec('DROP TABLE IF EXISTS vacuum_due');
}
