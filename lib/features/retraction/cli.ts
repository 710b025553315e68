import type { Archive } from '@/lib/adapters/archive/archive';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import { type DeployEvent, stepOfEvent } from '@/lib/core/audit-log/event';
import { eventSetOf } from '@/lib/core/audit-log/event-set';
import { type Import, importSource } from '@/lib/core/audit-log/imports';
import { type Batch, UNKNOWN_SOURCE } from '@/lib/core/audit-log/provenance';
import { groupBy } from '@/lib/core/collections/lists';
import { UsageError } from '@/lib/core/errors/errors';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { shortCommit } from '@/lib/core/git/commit';
import { terminalText } from '@/lib/core/text/outside-text';
import { shellWord } from '@/lib/core/text/shell';
import { counted, listed } from '@/lib/core/text/words';
import { isoTime, type Seconds } from '@/lib/core/time/time';
import { type Choice, choiceInWords, eventsOfRun, GITHUB, isChosen, isJobChosen, sourceOfJob } from './choice';
import { undoImport } from './undo-import';
import { amountOf, namesOf, retractionLines } from './view';

function inWords(cell: Cell | undefined): string {
  if (!cell) return 'no cell';
  const good = cell.good && `${cell.state === 'ok' ? ' at' : ', last good'} ${shortCommit(cell.good.commit)}`;
  return cell.state + (good ?? '');
}

/** Each cell that a retraction changes. */
export function effectLines(before: readonly ClusterState[], after: readonly ClusterState[]): string[] {
  const lines = before.flatMap(({ id, cells }) => {
    const later = after.find((cluster) => cluster.id === id)?.cells ?? [];
    return [...new Set([...cells, ...later].map(({ module }) => module))].flatMap((module) => {
      const [was, is] = [cells, later].map((list) => inWords(list.find((cell) => cell.module === module)));
      return was === is ? [] : [`  ${module} on ${id}: ${was} -> ${is}`];
    });
  });
  return lines.length ? ['Without them:', ...lines] : ['No cell of the matrix depends on them.'];
}

export interface RetractFlags extends Omit<Choice, 'run'> {
  run?: string;
  apply?: boolean;
}

/** The archive with no source beside it. */
export interface ArchivedFleet {
  archive: Archive;
  now: Seconds;
  moment(): FleetMoment;
  /** What counts of the records that were read under a cluster's name. */
  eventsFrom: (name: string) => readonly DeployEvent[];
  /** For this process alone, to show the effect. */
  leaveOut(name: string, events: readonly DeployEvent[]): void;
  leaveOutJobs(ids: number[]): void;
  readTimeOf(job: CiJob): Seconds | null;
}

function requireCluster(moment: FleetMoment, name: string): KnownCluster {
  const known = moment.cluster(name);
  if (known) return known;
  const ids = moment.known.map(({ memory }) => memory.spec.id);
  throw new UsageError(`The archive holds no cluster ${name}. It holds ${listed(ids, 20) || 'none'}.`);
}

/** Each read that brought records that still count, imports included. */
function batchesOf({ archive, eventsFrom }: ArchivedFleet, name: string): Batch[] {
  const { corrections } = archive;
  const counting = eventSetOf(eventsFrom(name));
  const imported = corrections
    .importsOf(name)
    .filter(({ undone }) => !undone)
    .map((one) => ({ source: importSource(one), readAt: one.readAt, events: corrections.importedEvents(one.id) }));
  return [...archive.batchesOf(name), ...imported]
    .map((batch) => ({ ...batch, events: batch.events.filter((event) => counting.find(event)) }))
    .filter(({ events }) => events.length);
}

const READS_SHOWN = 15;

function readLines(batches: Batch[]): string[] {
  const lines = batches
    .toSorted((a, b) => (b.readAt ?? 0) - (a.readAt ?? 0))
    .slice(0, READS_SHOWN)
    .map(({ source, readAt, events }) => {
      const names = listed([...new Set(events.map(({ cluster }) => cluster || 'no cluster'))], 3);
      const when = readAt === null ? 'by the first release' : isoTime(readAt);
      return `  ${when}  ${source}  ${counted(events.length, 'record')}, naming ${names}`;
    });
  return batches.length > READS_SHOWN
    ? [...lines, `  and ${counted(batches.length - READS_SHOWN, 'earlier read')}`]
    : lines;
}

/** `jobs` are oldest first. */
function jobLines(fleet: ArchivedFleet, jobs: readonly CiJob[]): string[] {
  const lines = jobs.slice(-READS_SHOWN).map((job) => {
    const told = `${job.kind} by ${job.actor} at ${isoTime(job.createdAt)}, ${job.conclusion ?? job.status}`;
    return `  ${isoTime(fleet.readTimeOf(job) ?? job.createdAt)}  ${sourceOfJob(job)}  ${told}`;
  });
  const earlier = jobs.length - lines.length;
  return [...lines.reverse(), ...(earlier ? [`  and ${counted(earlier, 'earlier job')}`] : [])];
}

function overview(fleet: ArchivedFleet, known: KnownCluster): string[] {
  const { id } = known.memory.spec;
  const batches = namesOf(known).flatMap((name) => batchesOf(fleet, name));
  const sources = [...groupBy(batches, ({ source }) => source)].map(
    ([source, reads]) => `  ${source}  ${counted(reads.flatMap(({ events }) => events).length, 'record')}`,
  );
  const jobs = fleet.moment().jobs(id) ?? [];
  if (jobs.length) sources.push(`  ${GITHUB}  ${counted(jobs.length, 'CI job')}`);
  const retractions = retractionLines(fleet.archive.corrections, known).map(({ id, text }) => `  ${id}  ${text}`);
  return [
    ...(sources.length ? [`Sources of ${id}:`, ...sources] : [`No record of ${id} counts.`]),
    ...(batches.length ? ['', 'Reads that brought new records, newest first:', ...readLines(batches)] : []),
    ...(jobs.length ? ['', "CI's jobs, newest first:", ...jobLines(fleet, jobs)] : []),
    ...(retractions.length ? ['', 'Retractions:', ...retractions] : []),
    '',
    'Choose records with --run, --source, --read-from or --read-to.',
  ];
}

/** By the name that they were read under: a run's misfiled records are with another cluster. */
function chosenBatches(fleet: ArchivedFleet, known: KnownCluster, choice: Choice): Map<string, Batch[]> {
  const moment = fleet.moment();
  const { history, waiting } = known.log;
  const ofRun = choice.run && eventSetOf(eventsOfRun(choice.run, history.current(), [...history.events, ...waiting]));
  const holders = moment.known.filter(
    (other) =>
      other.log === known.log || other.log.strays.some(({ kind, event }) => kind === 'misfiled' && ofRun?.find(event)),
  );
  const chosen = holders.flatMap(namesOf).map((name) => {
    const batches = batchesOf(fleet, name)
      .filter((batch) => isChosen(batch, choice))
      .map((batch) => ({ ...batch, events: batch.events.filter((event) => !ofRun || ofRun.find(event)) }));
    return [name, batches.filter(({ events }) => events.length)] as const;
  });
  return new Map(chosen.filter(([, batches]) => batches.length));
}

function choiceOf(moment: FleetMoment, { memory }: KnownCluster, flags: RetractFlags): Choice {
  const { source, readFrom, readTo } = flags;
  if (flags.run === undefined) return { source, readFrom, readTo };
  // People paste the link.
  const run = moment.run(flags.run.replace(/^.*\/runs\//, '').replace(/[?#].*/, ''));
  if (run?.cluster === memory.spec.id) return { run, source, readFrom, readTo };
  throw new UsageError(
    `The archive holds no run ${flags.run} on ${memory.spec.id}. Copy its id from its page's address.`,
  );
}

/** With no choice, what there is to choose from. Otherwise a preview, which `apply` carries out. */
export function retract(fleet: ArchivedFleet, cluster: string, flags: RetractFlags): string {
  const before = fleet.moment();
  const known = requireCluster(before, cluster);
  const { id } = known.memory.spec;
  const choice = choiceOf(before, known, flags);
  const what = choiceInWords(choice);
  if (!what && flags.apply) throw new UsageError('Choose records with --run, --source, --read-from or --read-to.');
  if (!what) return terminalText(overview(fleet, known));

  const { corrections } = fleet.archive;
  const chosen = chosenBatches(fleet, known, choice);
  const jobs = (before.jobs(id) ?? []).filter((job) => isJobChosen(job, fleet.readTimeOf(job), choice));
  const jobIds = jobs.map((job) => job.id);
  if (jobs.length && !chosen.has(id)) chosen.set(id, []);
  const importUnder = (name: string): Import | undefined =>
    corrections.importsOf(name).find((one) => !one.undone && what === choiceInWords({ source: importSource(one) }));
  if (!chosen.size) {
    const hint =
      (choice.readFrom ?? choice.readTo) !== undefined
        ? ` Those of the first release have no read time: their source is ${UNKNOWN_SOURCE}.`
        : '';
    throw new UsageError(`${id} has no records ${what}. List the sources with: deploy-audit retract ${id}.${hint}`);
  }

  const statesBefore = before.fleet().clusters;
  const parts = [...chosen].map(([name, batches]) => {
    const undone = importUnder(name);
    // Undoing an import leaves what another source has brought too.
    const others = undone ? batchesOf(fleet, name).filter(({ source }) => source !== choice.source) : [];
    const staying = eventSetOf(others.flatMap(({ events }) => events));
    return { name, undone, events: staying.missing(batches.flatMap(({ events }) => events)) };
  });
  for (const { name, events } of parts) fleet.leaveOut(name, events);
  fleet.leaveOutJobs(jobIds);
  const events = parts.flatMap((part) => part.events);
  const steps = [...new Set(events.map((event) => stepOfEvent(event) ?? event.name))].sort();
  const lines = [
    `${amountOf({ records: events.length, jobs: jobs.length })} of ${id} ${what}${steps.length ? `: ${listed(steps, 8)}` : ''}.`,
    ...readLines([...chosen.values()].flat()),
    ...jobLines(fleet, jobs),
    '',
    ...effectLines(statesBefore, fleet.moment().fleet().clusters),
    '',
  ];
  if (!flags.apply) return terminalText([...lines, 'Nothing was changed. Add --apply to retract them.']);

  const madeAt = fleet.now;
  const undo = parts.map(({ name, undone, events }) => {
    const number = undone
      ? undoImport(corrections, name, undone, madeAt)
      : corrections.retract(
          { cluster: name, madeAt, what, records: events.length, undoes: null },
          events,
          name === id ? jobIds : [],
        );
    return `  deploy-audit restore ${shellWord(name)} ${number}`;
  });
  return terminalText([...lines, 'Retracted. Nothing is deleted. To bring them back, with the same --data:', ...undo]);
}

export function restore(fleet: ArchivedFleet, cluster: string, number: number): string {
  const { corrections } = fleet.archive;
  const known = requireCluster(fleet.moment(), cluster);
  const { id } = known.memory.spec;
  const retraction = namesOf(known)
    .flatMap((name) => corrections.retractionsOf(name))
    .find((one) => one.id === number);
  if (!retraction)
    throw new UsageError(`${id} has no retraction ${number}. List them with: deploy-audit retract ${id}`);
  if (retraction.restoredAt !== null) return terminalText([`Retraction ${number} was restored already.`]);
  corrections.restore(retraction, fleet.now);
  return terminalText([`Restored ${amountOf(retraction)} of ${id} ${retraction.what}.`]);
}
