import { groupBy } from '@/lib/core/collections/lists';
import { clusterLink } from '@/lib/core/display/run-table';
import { unseenOf } from '@/lib/core/display/unseen';
import {
  type Block,
  blocksOf,
  type Document,
  type Field,
  field,
  list,
  paragraph,
  type Row,
  section,
} from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { type RichText, type Span, spansListed, withCommands } from '@/lib/core/document/rich-text';
import { editClauses, fileVerb, shortKey } from '@/lib/core/git/edit-words';
import { definitionIn } from '@/lib/core/git/file-edits';
import { mainNote } from '@/lib/core/git/git-ref';
import type { Repository } from '@/lib/core/git/repository';
import { clusterPath, runPath, withQuery } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import { askedParam, type Blame, blameOf, blameQuery, knownSettings } from './blame';
import type { Arrival, Change } from './changes';
import { MOST_FILES, type ValueNow } from './values-now';
import { blameHeadline } from './words';

const TITLE = "A setting's history";
const [MOST_VALUES, MOST_CHANGES, MOST_LINES, MOST_CLUSTERS, MOST_OFFERS] = [12, 40, 8, 12, 10];
const HOW =
  'Give a key such as `arc.chart_version`, a runner type, a node pool, a path or a value. A key may follow a runner type, after a space.';

const UNARRIVED: Record<Exclude<Arrival['state'], 'arrived'>, string> = {
  'not-yet': 'not yet',
  partly: 'in some modules only',
  'not-needed': 'not needed',
  unknown: 'unknown',
};

const blamePath = (q: string): string => withQuery('/blame', { q });
const valueSpan = (value: string | null): Span => (value === null ? { muted: 'not set' } : { code: value || '""' });
const unique = (names: string[]): string[] => [...new Set(names)];

/** What tells a file from the others of the page. */
function fileNames(paths: string[]): (path: string) => string {
  const namesakes = groupBy(unique(paths), definitionIn);
  return (path) => {
    const name = definitionIn(path);
    return name && namesakes.get(name)?.length === 1 ? name : path;
  };
}

/** The clusters that have one value. Where a cluster's modules disagree, they are named. */
function holdersField(holders: ValueNow[], all: ValueNow[], most: number): Field {
  const spans = [...groupBy(holders, ({ cluster }) => cluster)].map(([cluster, some]): Span => {
    const isSplit = all.filter((one) => one.cluster === cluster).length > some.length;
    return isSplit
      ? { href: clusterPath(cluster), label: `${cluster} (${listed(some.map(({ module }) => module))})` }
      : clusterLink(cluster);
  });
  const unsettled = unique(holders.flatMap((one) => (one.unsettled ? one.cluster : [])));
  const doubt =
    unsettled.length > 0 && `On ${listed(unsettled, most)}, a deploy that hasn't completed may have changed it.`;
  return field(spansListed(spans, most), doubt);
}

function nowSection({ now, subject }: Blame, most: number, past: boolean): Block {
  const read = now.filter(({ why }) => why === null);
  const nameOf = fileNames(now.map(({ file }) => file));
  const isOneFile = unique(now.map(({ file }) => file)).length === 1;
  const everyone = unique(read.map(({ cluster }) => cluster));
  const settings = [...groupBy(read, ({ file, key }) => `${file} ${key}`).values()];
  const rows = settings.flatMap((all) => {
    const variants = [...groupBy(all, ({ value, overrides }) => JSON.stringify([value, overrides])).values()];
    const differs = variants.some(([{ value }]) => value !== all[0].value);
    return variants.map((holders): Row => {
      const [{ file, key, value, overrides }] = holders;
      const name = key === null ? file : shortKey(file, key);
      const isPlain = variants.length === 1 && !holders.some(({ unsettled }) => unsettled);
      const isEveryone =
        isPlain && settings.length > 1 && unique(all.map(({ cluster }) => cluster)).length === everyone.length;
      return {
        rank: Number(!differs),
        fields: [
          field(
            [{ href: blamePath(key === null ? file : `${file} ${key}`), label: name }],
            !isOneFile && key && nameOf(file),
          ),
          field([
            key === null ? (value ?? 'no such file') : valueSpan(value),
            ...(overrides ? [{ muted: ' · override' }] : []),
          ]),
          isEveryone ? field([{ muted: 'all' }]) : holdersField(holders, all, most),
        ],
      };
    });
  });
  const doubts = [...groupBy(now, ({ why }) => why)].flatMap(([why, some]) => {
    const clusters = listed(unique(some.map(({ cluster }) => cluster)), most);
    return why === null ? [] : { mark: 'unknown' as const, text: withCommands(`Unknown on ${clusters}. ${why}`) };
  });
  const none =
    subject.parts.size > MOST_FILES
      ? 'That is too many files to show their values. Name one of them.'
      : "No module of today's clusters is known to read it.";
  return section(
    { title: past ? 'What each cluster had then' : 'What each cluster has now', aside: ['By its last good deploy'] },
    settings.length > 1 && paragraph(['On ', ...spansListed(everyone.map(clusterLink), most), '.'], 'quiet'),
    { kind: 'table', columns: ['Setting', 'Value', 'Clusters'], rows, wide: 2, most: MOST_VALUES },
    list(doubts),
    now.length === 0 && paragraph(none, 'quiet'),
  );
}

/** One change, or the same override in several clusters' blocks. */
type Alike = [Change, ...Change[]];

function changeLine(alike: Alike, name: string | null): RichText {
  const [{ edit, value, fallback }] = alike;
  const start = name === null ? [] : [`${name}: `];
  if (!value) return [...start, fileVerb(edit) ?? ''];
  const { key, from, to } = value;
  const side = (text: string | null): RichText =>
    text === null && fallback !== null ? [{ muted: 'the default, ' }, { code: fallback }] : [valueSpan(text)];
  const move = from === to ? ['changed'] : [...side(from), ' → ', ...side(to)];
  const owners = listed(
    alike.flatMap((one) => one.value?.cluster ?? []),
    MOST_CLUSTERS,
  );
  return [...start, `${shortKey(edit.path, key)} `, ...move, ...(owners ? [{ muted: ` for ${owners}` }] : [])];
}

function changeField(row: Alike[], nameOf: (path: string) => string | null, configFile: string): Field {
  const edits = [...groupBy(row.flat(), ({ edit }) => edit)];
  const isBirthOrEnd = edits.some(
    ([{ before, after }, some]) => (before === null || after === null) && some.length > 2,
  );
  if (edits.length <= 2 && row.length <= MOST_LINES && !isBirthOrEnd) {
    return { lines: row.map((alike) => changeLine(alike, nameOf(alike[0].edit.path))), even: true };
  }
  const told = edits.map(([edit, some]) => ({
    ...edit,
    values: edit.values && some.flatMap(({ value }) => value ?? []),
  }));
  const clauses = editClauses(told, configFile);
  const rest = clauses.splice(MOST_LINES).length;
  const lines = [...clauses.map((clause) => [clause]), ...(rest ? [[{ muted: `and ${rest} more` }]] : [])];
  return { lines, even: true };
}

/** `told` holds the first records that a newer row has named. All that is older than one of them takes one line. */
function arrivalsField(arrivals: Arrival[], most: number, told: Set<string | null>): Field {
  const names = (some: Arrival[]): RichText =>
    spansListed(
      some.map(({ cluster }) => cluster),
      most,
    );
  const arrived = arrivals.filter(({ since }) => since !== null).sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
  const early = arrived.filter(({ orEarlier, runId }) => orEarlier && told.has(runId));
  const timed = arrived.filter((one) => !early.includes(one));
  for (const { orEarlier, runId } of timed) if (orEarlier) told.add(runId);
  const when = ({ since, runId }: Arrival): Span => ({ time: since ?? 0, href: runPath(runId ?? '') });
  const later = timed.splice(most);
  const lines: RichText[] = [
    ...timed.map((one) => [
      `${one.cluster} `,
      when(one),
      ...(one.orEarlier || one.overtaken ? [{ muted: one.orEarlier ? ' or earlier' : ' with a later change' }] : []),
    ]),
    ...later.slice(-1).map((last) => [{ muted: `${later.length} more by ` }, when(last)]),
    ...(early.length > 0 ? [[{ muted: 'by their time above, or earlier: ' }, ...names(early)]] : []),
    ...Object.entries(UNARRIVED).flatMap(([state, words]): RichText[] => {
      const some = arrivals.filter((one) => one.state === state);
      const label = state === 'not-yet' || state === 'partly' ? { chip: words } : { muted: `${words}:` };
      return some.length > 0 ? [[label, ' ', ...names(some)]] : [];
    }),
  ];
  return { lines: lines.length > 0 ? lines : [[{ muted: "No change for any of today's clusters." }]], even: true };
}

function changesSection({ changes }: Blame, most: number, configFile: string): Block {
  const isOneFile = new Set(changes.map(({ file }) => file)).size === 1;
  const names = fileNames(changes.map(({ edit }) => edit.path));
  const nameOf = (path: string): string | null => (isOneFile ? null : names(path));
  const deeds = groupBy(changes, ({ commit, edit, value, fallback, clusters }) =>
    JSON.stringify([commit.sha, edit.path, value && { ...value, cluster: !value.cluster }, fallback, !clusters.length]),
  );
  const arrivalsOf = (alike: Alike): Arrival[] => alike.flatMap(({ clusters }) => clusters);
  // The changes of one commit that went the same way share a row.
  const ways = groupBy(deeds.values(), (alike) => {
    const way = arrivalsOf(alike).map(({ cluster, state, since, overtaken }) => [cluster, state, since, overtaken]);
    return alike[0].commit.sha + way.join();
  });
  const told = new Set<string | null>();
  const rows = [...ways.values()].map((row): Row => {
    const [[{ commit: info }]] = row;
    return {
      rank: 0,
      fields: [
        field([{ commit: info.sha, info }, ` ${info.subject}`], [`${info.author}, `, { time: info.committedAt }]),
        changeField(row, nameOf, configFile),
        arrivalsField(arrivalsOf(row[0]), most, told),
      ],
    };
  });
  const columns = ['Commit', 'Change', 'When each cluster got it'];
  return section('Changes, newest first', { kind: 'table', columns, rows, most: MOST_CHANGES });
}

function notFound(repository: Repository, text: string, why: string): Document {
  const near = knownSettings(repository, (term) => term.toLowerCase().includes(text.toLowerCase())) ?? [];
  const offers = near.slice(0, MOST_OFFERS).map(({ name, detail }) => ({
    text: [{ href: blamePath(name), label: name }, { muted: ` ${detail}` }],
  }));
  const heading = `Nothing is known of ${text}.`;
  const hint = near.length > 0 ? ` Try ${listed(near.slice(0, 3).map(({ name }) => `"${name}"`))}.` : '';
  return {
    title: TITLE,
    heading,
    lead: withCommands(why),
    missing: `${heading} ${why}${hint}`,
    blocks: [section('Names that hold it', list(offers))],
  };
}

export function blamePage(repository: Repository): Page {
  return definePage({
    name: 'blame',
    path: '/blame',
    summary: "A setting's history, and when each cluster got each change",
    query: blameQuery.extend({ q: askedParam.optional() }),
    filters: { q: { label: 'Setting', control: 'text', none: 'Key, runner or file', words: null } },
    command: { arguments: ['<q>'], renamed: { q: 'text' }, logOnly: true },
    async document({ q: text }, { moment, paper }) {
      if (!text) return { title: TITLE, heading: 'Which setting?', lead: withCommands(HOW), blocks: [] };
      const blame = await blameOf(repository, moment, text);
      if (blame.state === 'pending') return { title: TITLE, heading: 'Opening the repository…', blocks: [] };
      if (blame.state === 'unknown') return notFound(repository, text, blame.why);
      const { headline, detail } = blameHeadline(text, blame.value);
      const copies = blame.value.subject.copies.map((path) => ({ href: blamePath(path), label: path }));
      const most = paper ? Infinity : MOST_CLUSTERS;
      return {
        title: `History of ${text}`,
        heading: headline,
        lead: [detail],
        blocks: blocksOf(
          nowSection(blame.value, most, moment.past),
          changesSection(blame.value, most, repository.facts?.reader.source.configFile ?? ''),
          paragraph(
            copies.length > 0 && ["Left out, since no cluster's module reads it: ", ...spansListed(copies, 3), '.'],
            'quiet',
          ),
        ),
        unseen: unseenOf(moment.fleet().clusters, moment),
        notes: [repository.status.note, mainNote(blame.value.main, moment)],
      };
    },
  });
}
