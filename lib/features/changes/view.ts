import { gapNotes, gapSentences } from '@/lib/core/audit-log/gaps';
import { groupBy } from '@/lib/core/collections/sorted';
import { liveNote } from '@/lib/core/display/live-note';
import type { StorySection } from '@/lib/core/display/story';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { byHandSentence } from '@/lib/core/fleet/unrecorded';
import { shippedBy } from '@/lib/core/shipped/shipment';
import { shippedSentence } from '@/lib/core/shipped/summary';
import type { RichText } from '@/lib/core/document/rich-text';
import { capitalized, numberWord, spelled } from '@/lib/core/text/words';
import { formatDuration, formatShortUtc, HOUR, type Seconds } from '@/lib/core/time/time';
import type { CellChange } from './cells';
import { cellsChangedOn, type Period, readPeriod, runsIn } from './period';
import { type RunChange, runChanges } from './run-changes';
import { unrecordedChanges, unrecordedSection } from './unrecorded';

const MOST_RUNS = 200;
const MOST_CELLS = 500;
const MOST_REDEPLOYED = 20;
const MOST_GAPS = 8;

export interface ChangesData {
  asOf: Seconds;
  from: Seconds;
  past: boolean;
  heading: string;
  lead: RichText;
  /** The page shows one of the two. */
  runs: RunChange[] | null;
  cells: CellChange[] | null;
  /** Beside `cells`: the modules that hold the same under another commit, by cluster. */
  redeployed: string[];
  /** How many runs or cells those hold. */
  shown: number;
  /** How many there are, shown or not. */
  total: number;
  /** Changes by hand, drains and outages. */
  unrecorded: StorySection | null;
  liveNote: string | null;
  /** Where something may have changed unseen, in words. */
  gaps: string[];
  options: { clusters: string[]; environments: string[] };
}

export function changesView(needs: FleetNeeds, params: URLSearchParams): ChangesData {
  const { store } = needs;
  const period = readPeriod(store, params);
  const specs = store.moment().known.map(({ memory }) => memory.spec);
  const answer = period.comparing ? comparison(needs, period) : lookBack(needs, period);
  const moment = store.moment(period.at);
  const chosen = new Set(period.clusters);
  const unrecorded = unrecordedChanges(store, period);
  return {
    ...answer,
    heading: answer.heading + byHandSentence(unrecorded, period.from),
    unrecorded: unrecordedSection(unrecorded),
    liveNote: liveNote(
      moment.fleet().clusters.filter(({ id }) => chosen.has(id)),
      moment,
    ),
    asOf: period.to,
    from: period.from,
    past: period.at !== null,
    gaps: gapsInWords(period),
    options: {
      clusters: specs.map(({ id }) => id),
      environments: [...new Set(specs.map(({ environment }) => environment))],
    },
  };
}

type Answer = Pick<ChangesData, 'heading' | 'lead' | 'runs' | 'cells' | 'redeployed' | 'shown' | 'total'>;

function lookBack({ store, repository }: FleetNeeds, period: Period): Answer {
  const runs = runsIn(store, period);
  const length = period.to - period.from;
  const stretch = length === HOUR ? 'hour' : length % HOUR ? formatDuration(length) : spelled(length / HOUR, 'hour');
  const when =
    period.at === null
      ? `in the last ${stretch}`
      : `in the ${stretch} before ${formatShortUtc(period.at, store.now())}`;
  const moment = store.moment(period.at);
  const shipments = runs.slice(0, MOST_RUNS).map((run) => ({ run, steps: shippedBy(run, moment, repository) }));
  const subject = runs.length > MOST_RUNS ? `The newest ${MOST_RUNS}` : runs.length > 1 ? 'They' : 'It';
  const failed = runs.filter(({ status }) => status === 'failed').length;
  const heading = runs.length
    ? `${capitalized(spelled(runs.length, 'deploy'))} ran on ${clustersOf(runs)} ${when}.`
    : `No deploy is on record ${when}.`;
  return {
    heading: failed ? `${heading} ${runs.length > 1 ? capitalized(numberWord(failed)) : 'It'} failed.` : heading,
    lead: runs.length
      ? shippedSentence(
          shipments.flatMap(({ steps }) => steps),
          subject,
        )
      : [],
    runs: runChanges(shipments),
    cells: null,
    redeployed: [],
    shown: shipments.length,
    total: runs.length,
  };
}

function comparison(needs: FleetNeeds, period: Period): Answer {
  const { store } = needs;
  const [start, end] = [needs.store.moment(period.from), needs.store.moment(period.at)];
  const all = period.clusters.flatMap((id) => cellsChangedOn(id, start, end, needs.repository));
  const [cells, again] = [all.filter(({ redeployed }) => !redeployed), all.filter(({ redeployed }) => redeployed)];
  const moment = (time: Seconds | null): string => (time === null ? 'now' : formatShortUtc(time, store.now()));
  const when = `between ${moment(period.from)} and ${moment(period.at)}`;
  const heading = cells.length
    ? `${capitalized(spelled(cells.length, 'cell'))} on ${clustersOf(cells)} changed ${when}.`
    : `By the records, no cell differs ${when}.`;
  const redeployed = [...groupBy(again, ({ cluster }) => cluster)].map(
    ([cluster, alike]) => `Deployed again on ${cluster}, unchanged: ${alike.map(({ module }) => module).join(', ')}.`,
  );
  const lead = again.length
    ? [`${capitalized(spelled(again.length, 'other was', 'others were'))} merely deployed again.`]
    : [];
  return {
    heading,
    lead,
    runs: null,
    cells: cells.slice(0, MOST_CELLS),
    redeployed: redeployed.slice(0, MOST_REDEPLOYED),
    shown: Math.min(cells.length, MOST_CELLS),
    total: cells.length,
  };
}

function gapsInWords({ gaps, to }: Period): string[] {
  const notes = gapSentences(gapNotes(gaps, to));
  const more = notes.splice(MOST_GAPS).length;
  return more ? [...notes, `And ${spelled(more, 'more gap')}. Choose a cluster to see its own.`] : notes;
}

function clustersOf(items: { cluster: string }[]): string {
  return spelled(new Set(items.map(({ cluster }) => cluster)).size, 'cluster');
}
