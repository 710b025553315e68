-- An archive as the first release wrote it. Every later release must open it, so it never changes.
PRAGMA application_id = 1330857027;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE terms (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE);
INSERT INTO terms VALUES(1,'"prod"');
INSERT INTO terms VALUES(2,'["module","arc","started"]');
INSERT INTO terms VALUES(3,'["abc1234","main","runner"]');
INSERT INTO terms VALUES(4,'["module","arc","completed"]');
CREATE TABLE events (
    source INTEGER NOT NULL,   -- term: the cluster that it was read from
    at INTEGER NOT NULL,
    step INTEGER NOT NULL,     -- term: [scope, name, status]
    origin INTEGER NOT NULL,   -- term: [commit, branch, user]
    cluster INTEGER NOT NULL,  -- term: the cluster that it names
    duration INTEGER NOT NULL, -- -1 for none
    PRIMARY KEY (source, at, step, origin, cluster, duration)
  ) WITHOUT ROWID;
INSERT INTO events VALUES(1,1785578400,2,3,1,-1);
INSERT INTO events VALUES(1,1785578460,4,3,1,60);
CREATE TABLE clusters (id TEXT PRIMARY KEY, memory TEXT NOT NULL);
INSERT INTO clusters VALUES('prod','{"spec":{"id":"prod","environment":"prod","clusterName":null,"region":null,"context":null,"aliases":[],"accessible":true,"aws":null,"modules":["arc","keda"]},"observedAt":1785579000,"importedAt":null,"moduleLists":[{"since":1785578400,"modules":["arc","keda"]}],"coverage":[{"step":"arc","from":1785578400,"to":1785578460,"capped":true}],"watched":[{"from":1785578400,"to":1785579000}],"runnerImages":[{"commit":"abc1234","tag":"2.335.1","digest":"sha256:00","resolvedAt":1785578400}],"problems":[]}');
CREATE TABLE alert_memory (cluster TEXT PRIMARY KEY, memory TEXT NOT NULL);
CREATE TABLE outbox (
    position INTEGER PRIMARY KEY,
    webhook TEXT NOT NULL, -- its name; a URL is never stored
    id TEXT NOT NULL,
    alert TEXT NOT NULL,
    UNIQUE (webhook, id)
  );
CREATE TABLE diagnoses (
    cluster TEXT NOT NULL,
    module TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    failed_at INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (cluster, module, failed_at, started_at)
  );
CREATE VIEW event_log AS
    SELECT json_extract(source.json, '$') AS source, strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch') AS time,
      json_extract(step.json, '$[0]') AS scope, json_extract(step.json, '$[1]') AS name,
      json_extract(step.json, '$[2]') AS status, json_extract(origin.json, '$[0]') AS sha,
      json_extract(origin.json, '$[1]') AS branch, json_extract(origin.json, '$[2]') AS user,
      json_extract(cluster.json, '$') AS cluster, nullif(duration, -1) AS duration
    FROM events
    JOIN terms source ON source.id = events.source JOIN terms step ON step.id = events.step
    JOIN terms origin ON origin.id = events.origin JOIN terms cluster ON cluster.id = events.cluster;
COMMIT;
