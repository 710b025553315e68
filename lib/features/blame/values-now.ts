import { remember } from '@/lib/core/collections/remember';
import { moduleListedBy } from '@/lib/core/catalogue/derived-keys';
import type { Cell } from '@/lib/core/fleet/fleet';
import { type Answer, known, unknown } from '@/lib/core/git/answer';
import { commitName, shortCommit } from '@/lib/core/git/commit';
import { effectiveValue, listsCluster, settingOf } from '@/lib/core/git/config-keys';
import { isYaml } from '@/lib/core/git/file-edits';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { FileVersion } from '@/lib/core/git/git-reader';
import { type Documents, isWithheld, valueEdits, valueText } from '@/lib/core/git/value-edits';
import type { FileHistory } from './file-histories';
import type { Subject } from './subject';

/** What one module's last good deploy on one cluster gave a key, or with no key the file as a whole. */
export interface ValueNow {
  file: string;
  key: string | null;
  cluster: string;
  module: string;
  /** Null where it isn't set, or `why` is. */
  value: string | null;
  /** The cluster's own block sets it. */
  overrides: boolean;
  commit: string | null;
  /** A later deploy with another value hasn't completed, and may have applied it. */
  unsettled: boolean;
  why: string | null;
}

type Values = Map<string | null, Pick<ValueNow, 'value' | 'overrides'>>;

const NOT_SET = { value: null, overrides: false };
const valuesByFile = new WeakMap<Documents, Values>();

function valuesIn(documents: Documents): Values {
  return remember(valuesByFile, documents, () => {
    const all = valueEdits([], documents, false) ?? [];
    return new Map(all.map(({ key, to }) => [key, { value: to, overrides: false }]));
  });
}

/** Under whichever of its names the file had at that commit. */
function versionAt(facts: GitFacts, { paths }: FileHistory, commit: string): Answer<FileVersion | null> {
  const answers = paths.map((path) => facts.version(commit, path));
  return answers.find((answer) => answer.state !== 'known' || answer.value) ?? known(null);
}

function fileValues(facts: GitFacts, file: FileHistory, commit: string): Answer<Values> {
  const version = versionAt(facts, file, commit);
  if (version.state !== 'known') return version;
  if (!version.value) return known(new Map());
  const { name, documents } = version.value;
  const dated = (key: string | null): string => {
    const upToIt = file.edits.slice(0, file.edits.findLastIndex(({ edit }) => edit.after === name) + 1);
    const maker = upToIt.findLast(({ edit }) => key === null || edit.values?.some((one) => one.key === key));
    return maker ? `as ${commitName(facts.info(maker.step.commit))} left it` : `as at ${shortCommit(commit)}`;
  };
  if (documents) {
    const values: Values = new Map(valuesIn(documents));
    for (const [key, one] of values) {
      if (isWithheld(one.value)) values.set(key, { ...one, value: `${one.value} ${dated(key)}` });
    }
    return known(values);
  }
  if (file.keys.size > 0 && isYaml(file.paths[0] ?? '')) return unknown(`It is no YAML at ${shortCommit(commit)}.`);
  return known(new Map([[null, { value: dated(null), overrides: false }]]));
}

function configValues(facts: GitFacts, keys: string[], cluster: string, commit: string): Answer<Values> {
  const version = facts.version(commit, facts.reader.source.configFile);
  if (version.state !== 'known') return version;
  const [config, names] = [version.value?.documents?.[0], facts.namesOf(cluster)];
  if (!listsCluster(config, names)) return unknown(`The clusters file at ${shortCommit(commit)} doesn't tell of it.`);
  const values = keys.map((key) => {
    const { value, isOwn } = effectiveValue(config, names, key);
    return [key, { value: valueText(key, value), overrides: isOwn }] as const;
  });
  return known(new Map(values));
}

function ofFile(facts: GitFacts, cells: Cell[], file: FileHistory, asked: ReadonlySet<string> | null): ValueNow[] {
  const [path = ''] = file.paths;
  const isConfig = path === facts.reader.source.configFile;
  const spellings = new Set(isConfig ? (asked ?? file.keys.keys()) : []);
  const configKeys = [...spellings].filter((key) => key === settingOf(key) || !spellings.has(settingOf(key)));
  const readBy = ({ module }: Cell): string[] =>
    configKeys.filter((key) => moduleListedBy(key) === null && facts.inputs.readsKey(module, key));
  const isReader = (cell: Cell): boolean =>
    isConfig ? readBy(cell).length > 0 : facts.inputs.readsFile(cell.module, path);

  const readings = cells.filter(isReader).map((cell) => {
    const { cluster, state, good, latest, why } = cell;
    const at = (commit: string): Answer<Values> =>
      isConfig ? configValues(facts, readBy(cell), cluster, commit) : fileValues(facts, file, commit);
    const held = good && state !== 'unknown' ? at(good.commit) : unknown(why ?? 'No completed deploy is on record.');
    return { cell, held, tried: latest && latest.status !== 'completed' ? at(latest.commit) : held };
  });
  const isSet = (key: string | null, { held }: (typeof readings)[number]): boolean =>
    held.state === 'known' && (held.value.get(key)?.value ?? null) !== null;
  const wanted = isConfig ? configKeys : [...(asked ?? [null, ...file.keys.keys()])];
  const set = wanted.filter((key) => readings.some((reading) => isSet(key, reading)));
  // Keys that are long gone would bury the others.
  const keys = set.length > 0 ? set : wanted.slice(0, 1);

  return keys.flatMap((key) =>
    readings
      .filter(({ cell }) => !isConfig || facts.inputs.readsKey(cell.module, key ?? ''))
      .map(({ cell: { cluster, module, good }, held, tried }): ValueNow => {
        const [has, next] = [held, tried].map((one) =>
          one.state === 'known' ? (one.value.get(key) ?? NOT_SET) : null,
        );
        const why = held.state === 'known' ? null : held.state === 'unknown' ? held.why : "Git hasn't answered yet.";
        const unsettled = !!has && has.value !== next?.value;
        return { file: path, key, cluster, module, ...(has ?? NOT_SET), commit: good?.commit ?? null, unsettled, why };
      }),
  );
}

/** With more files than this, a subject is too wide for anyone to read its values. */
export const MOST_FILES = 100;

export function valuesNow(facts: GitFacts, cells: Cell[], { parts }: Subject): ValueNow[] {
  return parts.size > MOST_FILES ? [] : [...parts].flatMap(([file, keys]) => ofFile(facts, cells, file, keys));
}
