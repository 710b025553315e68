import { groupBy } from '@/lib/core/collections/lists';
import { HIDDEN, settingOf } from '@/lib/core/git/config-keys';
import { shortKey } from '@/lib/core/git/edit-words';
import { definitionIn } from '@/lib/core/git/file-edits';
import { listed } from '@/lib/core/text/words';
import type { FileHistories, FileHistory } from './file-histories';

/** What a text asks about. */
export interface Subject {
  kind: 'file' | 'key' | 'value';
  /** The files of the same runner type or node pool that were left out, since no cluster's module reads them. */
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

function wholeFiles({ files, source }: FileHistories, typed: string): ['file' | 'definition', FileHistory[]][] {
  const given = typed.replace(/^\.?\/|\/$/g, '');
  const path = given.startsWith(`${source.folder}/`) ? given.slice(source.folder.length + 1) : given;
  const having = (test: (path: string) => boolean): FileHistory[] => files.filter(({ paths }) => paths.some(test));
  const defining = (test: (name: string) => boolean): FileHistory[] =>
    files.filter(({ definitions }) => [...definitions].some(test));
  return [
    ['file', having((one) => one === path || (typed.includes('/') && one.startsWith(`${path}/`)))],
    ['definition', defining((name) => name === typed)],
    ['file', having((one) => one.endsWith(`/${path}`) && /[./]/.test(path))],
    // A workflow asks for a runner by its type, after the prefix of the cluster.
    ['definition', defining((name) => name.includes('-') && typed.endsWith(`-${name}`) && !typed.includes('/'))],
  ];
}

/** The first reading that names anything counts. A file or a definition may be followed by one of its keys. */
export function subjectOf(histories: FileHistories, text: string, isRead: (path: string) => boolean): Subject | null {
  const [first = '', ...rest] = text.split(/\s+/);
  const [by, named] = wholeFiles(histories, first).find(([, found]) => found.length > 0) ?? [];
  const inUse = by === 'definition' ? (named ?? []).filter(({ paths: [path = ''] }) => isRead(path)) : [];
  const files = inUse.length > 0 ? inUse : named;
  const copies = (named ?? []).flatMap((file) => (files?.includes(file) ? [] : file.paths.slice(0, 1)));
  if (files && rest.length === 0) return { kind: 'file', copies, parts: new Map(files.map((file) => [file, null])) };
  const readings: [Subject['kind'], FileHistory[], KeyTest][] = [
    ...keyTests(files ? rest.join(' ') : text).map((test): (typeof readings)[number] => [
      'key',
      files ?? histories.files,
      test,
    ]),
    ['value', histories.files, (_, values) => text !== HIDDEN && values.has(text)],
    [
      'value',
      histories.files,
      (_, values) => [...values].some((value) => value.split(/[\s"'=:,[\]]/).includes(text) && value !== HIDDEN),
    ],
  ];
  for (const [reading, among, test] of readings) {
    const parts = withKeys(among, test);
    if (parts.size > 0) return { kind: reading, copies, parts };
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
    .map(([one, ...others]) => ({ ...one, detail: one.detail + (others.length ? ` and ${others.length} more` : '') }))
    .sort((a, b) => a.name.length - b.name.length);
}
