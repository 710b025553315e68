import { MIB } from '@/lib/adapters/files/read-text';
import { log } from '@/lib/adapters/log/log';
import { parser } from '@/lib/adapters/parser/parser';
import { readQuery, requireCluster } from '@/lib/core/api/query';
import { type DeployEvent, eventTime, moduleOf } from '@/lib/core/audit-log/event';
import { eventSetOf } from '@/lib/core/audit-log/event-set';
import type { ImportedDump } from '@/lib/core/audit-log/imports';
import { problemsIn } from '@/lib/core/audit-log/problems';
import type { Reading } from '@/lib/core/audit-log/reading';
import { DUMP_COMMAND } from '@/lib/core/audit-log/source';
import { CLOCK_TOLERANCE } from '@/lib/core/audit-log/write-order';
import { isUsageError, RequestError } from '@/lib/core/errors/errors';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { counted } from '@/lib/core/text/words';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { type ImportNeeds, importOffer, MAX_IMPORT_BYTES, whyNoImports } from './offer';
import { sortPaste } from './paste';
import { importQuery, type ImportResult } from './schemas';

/** Checks a pasted dump and, unless it is a preview, stores it. Throws a RequestError with cause and fix. */
export async function importUpload(
  needs: ImportNeeds,
  params: URLSearchParams,
  upload: AsyncIterable<Uint8Array>,
): Promise<ImportResult> {
  const { store, corrections, collector } = needs;
  const refusal = whyNoImports(needs);
  if (refusal) throw new RequestError(403, 'import-disabled', refusal);
  const { preview, takenAt: claimed } = readQuery(importQuery, params);
  const bytes = await readUpload(upload);
  requireOffer(needs, params);
  const dumps = await parse(bytes);

  // Again, since parsing may have taken a while.
  const known = requireOffer(needs, params);
  const { spec } = known.memory;
  const [cluster, moment, now] = [spec.id, store.moment(), store.now()];
  const isConfigured = (name: string): boolean => moment.cluster(name)?.retired === false;
  const { readings, foreign, future } = sortPaste(dumps, { spec, isConfigured, now });
  const records = collector.recordsOf(cluster);
  const { events } = eventSetOf(records?.check(readings, { readAt: now, watching: false, source: 'paste' }) ?? []);
  const retracted = eventSetOf(readings.flatMap((reading) => reading.events)).events.length - events.length;
  const unreadable = problemsIn(readings);
  const leftOut = [foreign, future, retracted ? counted(retracted, 'retracted record') : null].filter(
    (why) => why !== null,
  );
  const problems = [...leftOut, ...unreadable];
  if (!events.length && !(preview && problems.length)) {
    const but = problems.length ? ` that can be taken (${problems.slice(0, 3).join('; ')})` : '';
    const message = `The dump holds no deploy records${but}. Check the cluster, and use the output of: ${DUMP_COMMAND}`;
    throw new RequestError(422, 'bad-dump', message);
  }

  const isToCome = claimed !== undefined && claimed > now + CLOCK_TOLERANCE;
  if (isToCome) problems.unshift(`the time given for the dump, ${formatUtc(claimed)}, which is in the future`);
  const { takenAt, outdated } = dateOf(events, known, isToCome ? undefined : claimed, now);
  const newEvents = records?.unseen(events).length ?? 0;
  const modules = newestPerModule(events.filter((event) => (moment.cluster(event.cluster) ?? known) === known));
  const result = { cluster, takenAt, outdated, events: events.length, newEvents, modules, problems };
  if (preview || !corrections) return { ...result, imported: false, importId: null };

  const dump = {
    ...{ takenAt, importedAt: now, outdated, records: events.length },
    coverage: readings.flatMap(({ coverage }) => coverage ?? []),
    runnerImages: readings.findLast(({ runnerImages }) => runnerImages)?.runnerImages ?? [],
    // A failure may be among those from the future, so the cluster's page must go on saying so.
    problems: future ? [future, ...unreadable] : unreadable,
  };
  // The same request may come twice, as from a second click or a script that tries again.
  const last = corrections.importsOf(cluster).findLast(({ undone }) => !undone);
  const isRepeat = last && !newEvents && contentOf(last) === contentOf(dump);
  if (isRepeat) return { ...result, imported: true, importId: last.id };
  const importId = corrections.addImport(cluster, dump, events, Math.floor(Date.now() / 1000));
  collector.revisions.catchUp();
  log.info({ cluster, newEvents, import: importId }, `Imported a dump of ${cluster}`);
  return { ...result, imported: true, importId };
}

function contentOf({ takenAt, records, coverage, runnerImages, problems }: ImportedDump): string {
  return JSON.stringify([takenAt, records, coverage, runnerImages, problems]);
}

function requireOffer(needs: ImportNeeds, params: URLSearchParams): KnownCluster {
  const known = requireCluster(needs.store.moment(), params.get('id') ?? '');
  const { id } = known.memory.spec;
  if (importOffer(needs, id)) return known;
  const why = known.retired ? 'is no longer configured' : 'is read from its own source';
  throw new RequestError(409, 'import-not-needed', `${id} ${why}, so it takes no dump.`);
}

/** A dump says nothing of when it was made. Unless someone does, its newest record is all that we can vouch for. */
function dateOf(
  events: DeployEvent[],
  { log }: KnownCluster,
  claimed: Seconds | undefined,
  now: Seconds,
): Pick<ImportResult, 'takenAt' | 'outdated'> {
  const newestOf = (list: readonly DeployEvent[]): Seconds =>
    list.reduce((time, event) => Math.max(time, Math.floor(eventTime(event))), 0);
  const newest = events.length ? newestOf(events) : now;
  // An old dump must not make the cluster look freshly seen.
  const outdated = newest < newestOf(log.history.events.filter(({ scope }) => scope === 'module'));
  return { takenAt: Math.min(outdated ? newest : Math.max(newest, claimed ?? newest), now), outdated };
}

async function readUpload(upload: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of upload) {
    size += chunk.length;
    // The rest is read and dropped: a sender that is cut off never gets to see the answer.
    if (size <= MAX_IMPORT_BYTES) chunks.push(chunk);
  }
  if (size <= MAX_IMPORT_BYTES) return Buffer.concat(chunks);
  const message = `The dump is larger than the limit of ${MAX_IMPORT_BYTES / MIB} MiB. Use the output of: ${DUMP_COMMAND}`;
  throw new RequestError(413, 'too-large', message);
}

async function parse(bytes: Uint8Array): Promise<Reading[][]> {
  if (parser.busy)
    throw new RequestError(503, 'busy', 'Other dumps are waiting to be read. Try again in a few seconds.');
  try {
    return await parser.dumps(bytes);
  } catch (error) {
    throw isUsageError(error) ? new RequestError(422, 'bad-dump', error.message) : error;
  }
}

function newestPerModule(events: DeployEvent[]): ImportResult['modules'] {
  const newest = new Map<string, DeployEvent>();
  for (const event of events.sort((a, b) => eventTime(a) - eventTime(b))) {
    const module = moduleOf(event);
    if (module) newest.set(module, event);
  }
  return [...newest]
    .sort(([, a], [, b]) => b.at - a.at)
    .map(([module, { status, commit, user, at }]) => ({ module, status, commit, user, at }));
}
