import { UsageError } from '@/lib/core/errors/errors';
import type { ScalarValue } from './scalar';

export interface Place {
  file: string;
  line: number;
}

export interface YamlScalar extends Place {
  kind: 'scalar';
  /** As written, without quotes. */
  text: string;
  value: ScalarValue;
}

export interface YamlList extends Place {
  kind: 'list';
  items: YamlNode[];
}

export interface YamlMap extends Place {
  kind: 'map';
  /** In the file's order. An entry's line is that of its key. */
  entries: Map<string, YamlNode>;
}

/** A YAML value with its aliases and merge keys resolved, which still knows where it was written. */
export type YamlNode = YamlScalar | YamlList | YamlMap;

export function errorAt({ file, line }: Place, message: string): UsageError {
  return new UsageError(`${file}, line ${line}: ${message}`);
}

export function isBlank(node: YamlNode | undefined): boolean {
  return !node || (node.kind === 'scalar' && node.value === null);
}

export function childOf(node: YamlNode | undefined, key: string): YamlNode | undefined {
  if (node?.kind === 'list') return node.items[Number(key)];
  return node?.kind === 'map' ? node.entries.get(key) : undefined;
}

/** Plain data, with numbers, booleans and nulls. */
export function toData(node: YamlNode): unknown {
  return unwrap(node, ({ value }) => value);
}

/** Plain data in which every scalar is the text that was written, so that `0012345` stays a commit. */
export function toTextData(node: YamlNode): unknown {
  return unwrap(node, ({ text }) => text);
}

function unwrap(node: YamlNode, read: (scalar: YamlScalar) => unknown): unknown {
  if (node.kind === 'scalar') return read(node);
  if (node.kind === 'list') return node.items.map((item) => unwrap(item, read));
  return Object.fromEntries([...node.entries].map(([key, child]) => [key, unwrap(child, read)]));
}

/** Maps merge key by key, and one that is left empty changes nothing. Anything else is replaced. */
export function mergeTrees(earlier: YamlNode | undefined, later: YamlNode): YamlNode {
  if (earlier?.kind !== 'map') return later;
  if (later.kind !== 'map') return isBlank(later) ? earlier : later;
  const entries = new Map(earlier.entries);
  for (const [key, child] of later.entries) entries.set(key, mergeTrees(entries.get(key), child));
  return { ...earlier, entries };
}
