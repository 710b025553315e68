import { groupBy } from '@/lib/core/collections/lists';
import { counted, listed } from '@/lib/core/text/words';
import { definitionIn, type FileEdit } from './file-edits';
import type { Repository } from './repository';
import type { ValueEdit } from './value-edits';

const LONGEST_VALUE = 60;
/** With more different edits of one key than this, they are told as one. */
const MOST_VARIANTS = 2;
const [MOST_CLAUSES, MOST_KEYS, MOST_KEY_PARTS] = [3, 4, 3];

/** One thing that was done, and the definition, file or cluster that it was done to. */
interface Deed extends Partial<Pick<ValueEdit, 'from' | 'to'>> {
  place: string;
  noun: 'definition' | 'file' | 'cluster';
  /** A key, or words such as `added`. */
  what: string;
}

/** What was done to a file as a whole; null where its values tell it all. */
export function fileVerb({ path, before, after, formerPath, values }: FileEdit): string | null {
  if (formerPath !== null) {
    const name = definitionIn(formerPath);
    return `renamed from ${name === null || name === definitionIn(path) ? formerPath : name}`;
  }
  if (before === null || after === null) return before === null ? 'added' : 'removed';
  return values === null ? 'edited' : values.length === 0 ? 'edited, with no value changed' : null;
}

/** A definition's keys all stand under one word, which says nothing. */
export const shortKey = (path: string, key: string): string => (definitionIn(path) ? key.replace(/^\w+\./, '') : key);

/** The end of a manifest's key says enough beside the name of its file. */
function keyEnd(key: string): string {
  const parts = key.match(/(?:\[[^\]]*]|[^.])+/g) ?? [];
  return parts.length > MOST_KEY_PARTS ? `…${parts.slice(-MOST_KEY_PARTS).join('.')}` : key;
}

/** An item of a list goes by its name, so the name's own coming and going is no news. */
const isOwnName = ({ key, from, to }: ValueEdit): boolean => key.replace(/\.\w+$/, '').endsWith(`[${from ?? to}]`);

function deedsOf(edit: FileEdit, configFile: string): Deed[] {
  const { path, before, after, values } = edit;
  const definition = definitionIn(path);
  const where = { place: definition ?? path, noun: definition ? 'definition' : 'file' } as const;
  const verb = fileVerb(edit);
  const all = before !== null && after !== null ? (values ?? []) : [];
  const keys = (all.every(isOwnName) ? all : all.filter((value) => !isOwnName(value))).map(
    ({ key, cluster, from, to }): Deed => {
      const scope = path === configFile && ({ place: cluster ?? 'defaults', noun: 'cluster' } as const);
      return { ...(scope || where), what: scope ? key : keyEnd(shortKey(path, key)), from, to };
    },
  );
  return [...(verb ? [{ ...where, what: verb }] : []), ...keys];
}

function brief(value: string | null): string {
  if (value === null) return 'not set';
  return value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value || '""';
}

function phraseOf({ what, from, to }: Deed): string {
  if (from === undefined || to === undefined) return what;
  return brief(from) === brief(to) ? `${what} changed` : `${what} ${brief(from)} → ${brief(to)}`;
}

function placesOf(deeds: Deed[]): string {
  const places = [...new Set(deeds.map(({ place }) => place))];
  return places.length > 2 ? counted(places.length, deeds[0]?.noun ?? 'file') : listed(places);
}

/** `l-arm64g3-61-463: memory 463Gi → 448Gi`. An edit that was made in many places is told once. */
export function editClauses(edits: readonly FileEdit[], configFile: string): string[] {
  const deeds = edits.flatMap((edit) => deedsOf(edit, configFile));
  const told = [...groupBy(deeds, ({ noun, what, place }) => `${noun} ${what} ${place === 'defaults'}`).values()]
    .flatMap((alike): { deeds: Deed[]; phrase: string }[] => {
      const variants = [...groupBy(alike, phraseOf)];
      if (variants.length <= MOST_VARIANTS) return variants.map(([phrase, some]) => ({ deeds: some, phrase }));
      const [{ what, to = null }] = alike;
      const phrase = alike.every((deed) => deed.to === to) ? `${what} → ${brief(to)}` : `${what} changed`;
      return [{ deeds: alike, phrase }];
    })
    // Definitions and the clusters file say most.
    .sort((a, b) => Number(a.deeds[0]?.noun === 'file') - Number(b.deeds[0]?.noun === 'file'));
  const byPlaces = groupBy(told, (one) => [...new Set(one.deeds.map(({ place }) => place))].join());
  return [...byPlaces.values()].map((alike) => {
    const phrases = alike.map(({ phrase }) => phrase);
    const rest = phrases.length > MOST_KEYS + 1 ? phrases.splice(MOST_KEYS).length : 0;
    return `${placesOf(alike[0].deeds)}: ${phrases.join(', ')}${rest ? ` and ${rest} more` : ''}`;
  });
}

function undoing({ path, formerPath, before, after, values }: FileEdit): FileEdit {
  const reversed = values && values.map((value) => ({ ...value, from: value.to, to: value.from }));
  return { path: formerPath ?? path, formerPath: formerPath && path, before: after, after: before, values: reversed };
}

export interface ShippedCommit {
  sha: string;
  /** Only what it did to the inputs of these is told. */
  modules: readonly string[];
  /** It was taken back, so its values went the other way. */
  undone?: boolean;
  /** Its keys of the clusters file are told too, as far as they bear on these clusters. */
  clusters?: readonly string[];
}

/** What a commit changed in YAML, in a line. Null where that is nothing, or git hasn't told yet. */
export function editLine({ facts }: Pick<Repository, 'facts'>, shipped: ShippedCommit): string | null {
  const { sha, modules, undone = false, clusters = [] } = shipped;
  const answer = facts?.editsOf(sha);
  if (!facts || answer?.state !== 'known') return null;
  const { configFile } = facts.reader.source;
  const change = clusters.length > 0 ? facts.change(sha) : null;
  const difference = change?.state === 'known' ? change.value.differences[0] : undefined;
  const isShipped = ({ key, cluster }: ValueEdit): boolean =>
    clusters
      .map((id) => facts.namesOf(id))
      .filter((names) => cluster === null || [names.id, ...names.aliases].includes(cluster))
      .some((names) =>
        modules.some(
          (module) => difference && facts.inputs.keys(difference, module, names).some((one) => one.key === key),
        ),
      );
  const isInput = (path: string): boolean => modules.some((module) => facts.inputs.readsFile(module, path));
  const edits = answer.value
    .map((edit) => (edit.path === configFile ? { ...edit, values: edit.values?.filter(isShipped) ?? null } : edit))
    .filter(({ path, formerPath, values }) => (values?.length ?? 0) > 0 || (formerPath && definitionIn(path)))
    .filter(({ path }) => path === configFile || isInput(path));
  const clauses = editClauses(undone ? edits.map(undoing) : edits, configFile);
  const rest = clauses.length > MOST_CLAUSES + 1 ? clauses.splice(MOST_CLAUSES).length : 0;
  return [...clauses, ...(rest ? [`and ${rest} more`] : [])].join('; ') || null;
}
