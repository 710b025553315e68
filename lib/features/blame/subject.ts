import { groupBy } from '@/lib/core/collections/lists';
import { HIDDEN, settingOf } from '@/lib/core/git/config-keys';
import { shortKey } from '@/lib/core/git/edit-words';
import { definitionIn } from '@/lib/core/git/file-edits';
import { listed } from '@/lib/core/text/words';
import type { FileHistories, FileHistory } from './file-histories';

/** What a text asks about. */
export interface Subject {
  kind: 'file' | 'key' | 'value';
  /** The definitions that were left out, since no cluster's module reads them. */
  copies: string[];
  /** The files, each with the keys that are meant; null for all of it. */
  parts: Map<FileHistory, ReadonlySet<string> | null>;
}

/** A setting that a search can offer. */
export interface Suggestion {
  /** As the history takes it. */
  name: string;
  detail: string;
  /** The name, or the value, that a search goes by. */
  term: string;
}

type KeyTest = (key: string, values: ReadonlySet<string>) => boolean;

const isUnder = (key: string, parent: string): boolean =>
  key.startsWith(parent) && /^($|[.[])/.test(key.slice(parent.length));

function withKeys(files: FileHistory[], test: KeyTest): Subject['parts'] {
  const parts = files.map((file) => {
    const keys = [...file.keys].flatMap(([key, values]) => (test(key, values) ? key : []));
    return [file, new Set(keys)] as const;
  });
  return new Map(parts.filter(([, keys]) => keys.size > 0));
}

/** From the whole key down to a run of its parts. */
function keyTests(typed: string): KeyTest[] {
  const asked = settingOf(typed.replace(/^(defaults|clusters\.[^.]+)\./, ''));
  return [
    (key) => isUnder(settingOf(key), asked) || isUnder(key, typed),
    (key) => `.${key.replaceAll('[', '.[')}.`.includes(`.${typed.replaceAll('[', '.[')}.`),
  ];
}

function wholeFiles({ files, source }: FileHistories, typed: string): FileHistory[] | undefined {
  const given = typed.replace(/^\.?\/|\/$/g, '');
  const path = given.startsWith(`${source.folder}/`) ? given.slice(source.folder.length + 1) : given;
  const having = (test: (path: string) => boolean): FileHistory[] => files.filter(({ paths }) => paths.some(test));
  const defining = (test: (name: string) => boolean): FileHistory[] =>
    files.filter(({ definitions }) => [...definitions].some(test));
  return [
    having((one) => one === path || (typed.includes('/') && one.startsWith(`${path}/`))),
    defining((name) => name === typed),
    having((one) => one.endsWith(`/${path}`) && /[./]/.test(path)),
    // A workflow asks for a runner by its type, after the prefix of the cluster.
    defining((name) => name.includes('-') && typed.endsWith(`-${name}`) && !typed.includes('/')),
  ].find((found) => found.length > 0);
}

/** Where definitions that a module reads are among the files, those that none reads would only confuse. */
function withoutCopies(kind: Subject['kind'], all: Subject['parts'], isRead: (path: string) => boolean): Subject {
  const definitions = [...all.keys()].filter(({ definitions: names }) => names.size > 0);
  const unread = definitions.filter(({ paths: [path = ''] }) => !isRead(path));
  const copies = unread.length < definitions.length ? unread : [];
  const parts = new Map([...all].filter(([file]) => !copies.includes(file)));
  return { kind, parts, copies: copies.flatMap(({ paths }) => paths.slice(0, 1)) };
}

/** The first reading that names anything counts. A file or a definition may be followed by one of its keys. */
export function subjectOf(histories: FileHistories, text: string, isRead: (path: string) => boolean): Subject | null {
  const [first = '', ...rest] = text.split(/\s+/);
  const files = wholeFiles(histories, first);
  if (files && rest.length === 0) return withoutCopies('file', new Map(files.map((file) => [file, null])), isRead);
  const holdsWord = (value: string): boolean => value !== HIDDEN && value.split(/[\s"'=:,[\]]/).includes(text);
  const readings: (readonly [Subject['kind'], FileHistory[], KeyTest])[] = [
    ...keyTests(files ? rest.join(' ') : text).map((test) => ['key', files ?? histories.files, test] as const),
    ['value', histories.files, (_, values) => text !== HIDDEN && values.has(text)],
    ['value', histories.files, (_, values) => [...values].some(holdsWord)],
  ];
  for (const [kind, among, test] of readings) {
    const parts = withKeys(among, test);
    if (parts.size > 0) return withoutCopies(kind, parts, isRead);
  }
  return null;
}

/** Each key, definition and file whose name fits, and each setting that has had a value that fits. */
export function suggestions({ files, source }: FileHistories, fits: (term: string) => boolean): Suggestion[] {
  const found = files.flatMap(({ paths, definitions, keys }): Suggestion[] => {
    const [path = ''] = paths;
    const isConfig = path === source.configFile;
    const owner = definitionIn(path) ?? path;
    const ofKeys = [...keys].flatMap(([key, values]) => {
      const name = isConfig ? key : `${owner} ${shortKey(path, key)}`;
      const fitting = [...values].filter((value) => value !== HIDDEN && !definitions.has(value) && fits(value));
      const detail = `has been ${listed(fitting.toReversed(), 1)}`;
      return [
        ...(fits(key) ? [{ name: key, detail: `in ${owner}`, term: key }] : []),
        ...fitting.slice(-1).map((term) => ({ name, detail, term })),
      ];
    });
    return [
      ...[...definitions].filter(fits).map((name) => ({ name, detail: `in ${path}`, term: name })),
      ...paths.filter((one) => !definitionIn(one) && fits(one)).map((name) => ({ name, detail: 'a file', term: name })),
      ...ofKeys,
    ];
  });
  // A definition's name is shorter than its keys, and a key of the clusters file than those of a manifest.
  return [...groupBy(found, ({ name }) => name).values()]
    .map(([one, ...others]) => ({
      ...one,
      detail: one.detail + (others.length > 0 && one.term === one.name ? ` and ${others.length} more` : ''),
    }))
    .sort((a, b) => a.name.length - b.name.length);
}
