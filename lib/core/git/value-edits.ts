import { listedKey } from '@/lib/core/catalogue/derived-keys';
import { HIDDEN, isMapping, isSecretKey } from './config-keys';

/** A YAML file's documents, in which every scalar is the text that was written. */
export type Documents = readonly unknown[];

/** One value that differs between two versions of a YAML file. */
export interface ValueEdit {
  /** Dotted, with an item of a list in brackets: `fleet.instances[g5.8xlarge].weight`. */
  key: string;
  /** The cluster whose block of the clusters file holds the key. Null for a default, and in any other file. */
  cluster: string | null;
  /** Null where the key isn't set. The two are equal where they can't be shown, as for a secret. */
  from: string | null;
  to: string | null;
}

/** Aliases can make a small file endless. */
const [MOST_VALUES, DEEPEST] = [200_000, 100];
const MOST_LINES = 2;
const ITEM_NAMES = ['name', 'alert', 'record', 'type', 'key'];
const ASSIGNMENT = /^[\w .-]+(=|: )\s*\S/;
/** Text such as `--token=abc`, or an address with a password. */
const HOLDS_SECRET =
  /(password|passwd|token|secret|credentials?|(api|access|private)[_-]?key)["']?\s*[=:]|:\/\/[^/\s]+@/i;

const isLine = (value: unknown): boolean => typeof value === 'string' && !value.trimEnd().includes('\n');
const isBranch = (value: unknown): boolean => isMapping(value) || (Array.isArray(value) && !value.every(isLine));

/** By name where each has its own, so that a new item doesn't seem to change all that follow it. */
function named(items: readonly unknown[], nameOf: (item: Record<string, unknown>) => unknown): [string, unknown][] {
  const names = items.map((item) => isMapping(item) && nameOf(item));
  const isNamed = names.every(isLine) && new Set(names).size === names.length;
  return items.map((item, index) => [`[${isNamed ? (names[index] as string) : index}]`, item]);
}

function childrenOf(value: unknown): Record<string, unknown> {
  if (isMapping(value)) return value;
  if (!Array.isArray(value) || !isBranch(value)) return {};
  return Object.fromEntries(named(value, (item) => ITEM_NAMES.map((name) => item[name]).find(isLine)));
}

function objectName({ kind, metadata }: Record<string, unknown>): string | null {
  return typeof kind === 'string' && isMapping(metadata) ? `${kind}/${String(metadata.name)}` : null;
}

/** The deploy scripts take a list of the clusters file whole. Elsewhere only a list of words is one value. */
function textOf(value: unknown, takesLists: boolean): string | null {
  if (typeof value === 'string') return value;
  if (!Array.isArray(value)) return null;
  return isBranch(value) ? (takesLists ? JSON.stringify(value) : null) : `[${value.join(', ')}]`;
}

/** Of a script or another long text, the lines that changed if they are a few assignments, else only its length. */
function shown(text: string | null, other: string | null, isSecret: boolean): string | null {
  if (text === null) return null;
  if (isSecret) return HIDDEN;
  if (isLine(text)) return HOLDS_SECRET.test(text) ? HIDDEN : text.trimEnd();
  const linesOf = (whole: string | null): string[] => (whole ?? '').split('\n').map((line) => line.trim());
  const others = new Set(linesOf(other));
  const changed = linesOf(text).filter((line) => line && !line.startsWith('#') && !others.has(line));
  const isBrief = other !== null && changed.length > 0 && changed.length <= MOST_LINES;
  return isBrief && changed.every((line) => ASSIGNMENT.test(line) && !HOLDS_SECRET.test(line))
    ? changed.join('; ')
    : `(${text.trimEnd().split('\n').length} lines)`;
}

/** Two values that read like this may still differ. */
export const isWithheld = (text: string | null): boolean => text === HIDDEN || /^\(\d+ lines\)$/.test(text ?? '');

const own = (children: Record<string, unknown>, name: string): unknown =>
  Object.hasOwn(children, name) ? children[name] : undefined;

const keyOf = (path: string[]): string => path.join('.').replaceAll('.[', '[');

/** A value of the clusters file as an edit would show it. */
export function valueText(key: string, value: unknown): string | null {
  return shown(textOf(value, true), null, key.split('.').some(isSecretKey));
}

/** Null for a file that is too large or too deep to compare. */
export function valueEdits(before: Documents, after: Documents, isClustersFile: boolean): ValueEdit[] | null {
  const edits: ValueEdit[] = [];
  const path: string[] = [];
  let room = MOST_VALUES;

  const note = (was: string | null, is: string | null, inSecret: boolean): void => {
    const isSecret = inSecret || path.some((name) => isSecretKey(name.replace(/]$/, '')));
    const [from, to] = [shown(was, is, isSecret), shown(is, was, isSecret)];
    const [top, cluster = null] = isClustersFile ? path : [];
    if (top === 'clusters') edits.push({ key: keyOf(path.slice(2)), cluster, from, to });
    else edits.push({ key: keyOf(top === 'defaults' ? path.slice(1) : path), cluster: null, from, to });
  };
  const noteModules = (was: unknown, is: unknown): void => {
    const [old = [], now = []] = [was, is].map((list) => (Array.isArray(list) ? list.map(String) : []));
    for (const module of new Set([...old, ...now])) {
      const [from = null, to = null] = [old, now].map((list) => (list.includes(module) ? 'listed' : null));
      if (from !== to) edits.push({ key: listedKey(module), cluster: path[1] ?? null, from, to });
    }
  };
  const visit = (was: unknown, is: unknown, inSecret: boolean): void => {
    if (was === is) return;
    if (--room < 0 || path.length > DEEPEST) return void (room = -1);
    if (isClustersFile && path.length === 3 && path[0] === 'clusters' && path[2] === 'modules') {
      return noteModules(was, is);
    }
    const [from, to] = [textOf(was, isClustersFile), textOf(is, isClustersFile)];
    if (from !== to) note(from, to, inSecret);
    if (!isBranch(was) && !isBranch(is)) return;
    const [old, now] = [childrenOf(from === null && was), childrenOf(to === null && is)];
    const isSecretObject = old.kind === 'Secret' || now.kind === 'Secret';
    for (const name of [...Object.keys(now), ...Object.keys(old).filter((one) => !Object.hasOwn(now, one))]) {
      path.push(name);
      visit(own(old, name), own(now, name), inSecret || (isSecretObject && (name === 'data' || name === 'stringData')));
      path.pop();
    }
  };

  const isMany = before.length > 1 || after.length > 1;
  const root = (documents: Documents): unknown =>
    isMany ? Object.fromEntries(named(documents, objectName)) : documents[0];
  visit(root(before), root(after), false);
  return room < 0 ? null : edits.filter(({ key }) => key);
}
