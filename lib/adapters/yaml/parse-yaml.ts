import {
  Composer,
  CST,
  type ErrorCode,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { MIB } from '@/lib/adapters/files/read-text';
import { UsageError } from '@/lib/core/errors/errors';
import { plainValue } from './scalar';
import { errorAt, isBlank, type Place, toData, type YamlNode } from './tree';

export const MAX_YAML_BYTES = 8 * MIB;
/** As written: about what the parser's thread has memory for. */
const MAX_WRITTEN_VALUES = 250_000;
/** With every alias written out. */
const MAX_VALUES = 1_000_000;
const MAX_DEPTH = 100;
const TOO_DEEP = `it is nested more than ${MAX_DEPTH} deep, the limit. Flatten it.`;

const LINE_UP = 'Line it up with the keys beside it.';
const FIXES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_INDENT: `${LINE_UP} Close any [ or { that is open above it.`,
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation here and on the next line, and quote a value that holds ": ".',
  MULTILINE_IMPLICIT_KEY: 'Put a colon and a space after the key.',
  MISSING_CHAR: `Add what is missing, here or above. ${LINE_UP}`,
  BAD_SCALAR_START: 'Put the value in quotes.',
  BAD_DQ_ESCAPE: 'Use single quotes around a value that holds a backslash.',
};

/** The plain data of a file that holds one document; null if it is empty. */
export function readYaml(text: string, file: string): unknown {
  const tree = parseYaml(text, file);
  return tree && toData(tree);
}

/** One document, as PyYAML reads it; null if it is empty. Throws a UsageError with file, line and fix. */
export function parseYaml(text: string, file: string): YamlNode | null {
  const [first, second] = parseYamlDocuments(text, file);
  if (second)
    throw errorAt(second, 'a second YAML document begins here. Remove the "---" above it, or split the file.');
  return first ?? null;
}

/** Every document that isn't empty. */
export function parseYamlDocuments(text: string, file: string): YamlNode[] {
  if (text.length > MAX_YAML_BYTES) {
    throw new UsageError(`${file} is larger than the limit of ${MAX_YAML_BYTES / MIB} MiB for YAML.`);
  }
  const conflict = /^<{7} /m.exec(text);
  if (conflict) {
    const line = text.slice(0, conflict.index).split('\n').length;
    throw errorAt({ file, line }, 'a merge conflict begins here. Resolve it.');
  }
  const lineCounter = new LineCounter();
  const placeOf = (offset: number): Place => ({ file, line: lineCounter.linePos(offset).line });
  requireFewValues(text, file);
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
  return [...composer.compose(syntaxOf(text, lineCounter, placeOf))]
    .map(({ errors: [error], contents }) => {
      if (!error) return new Resolver(placeOf).resolve(contents, 0, 0);
      const fix = FIXES[error.code] ?? 'Fix the YAML here or just above.';
      throw errorAt(placeOf(Math.min(error.pos[0], text.trimEnd().length)), `${error.message.slice(0, 200)}. ${fix}`);
    })
    .filter((tree) => !isBlank(tree));
}

/** The library takes a kilobyte for each value, so they are counted before it builds any. */
function requireFewValues(text: string, file: string): void {
  if (text.length <= MAX_WRITTEN_VALUES) return;
  let values = 0;
  for (const token of new Lexer().lex(text)) {
    if ((token === CST.SCALAR || /^["'*[{]/.test(token)) && ++values > MAX_WRITTEN_VALUES) {
      throw new UsageError(
        `${file} is past the limit of ${MAX_WRITTEN_VALUES} values. Check that it is the right file.`,
      );
    }
  }
}

/** Stops at once where it is nested too deep: the library would go on until the stack overflows. */
function* syntaxOf(text: string, lines: LineCounter, placeOf: (offset: number) => Place): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const token of new Lexer().lex(text)) {
    yield* parser.next(token);
    // Beside the collections, its stack holds the document and a value.
    if (parser.stack.length > MAX_DEPTH + 3) throw errorAt(placeOf(parser.offset), TOO_DEEP);
  }
  yield* parser.end();
}

/** Resolves one document. The library's own `toJS` loses lines and key order, and is slow with many aliases. */
class Resolver {
  private readonly anchors = new Map<string, { tree: YamlNode; values: number }>();
  private values = 0;

  constructor(private readonly placeOf: (offset: number) => Place) {}

  resolve(node: ParsedNode | null, offset: number, depth: number): YamlNode {
    const place = this.placeOf(offset || (node?.range[0] ?? 0));
    if (depth > MAX_DEPTH) throw errorAt(place, TOO_DEEP);
    if (isAlias(node)) return this.follow(node.source, place);
    const before = this.values;
    this.count(1, place);
    let tree: YamlNode;
    if (isMap(node)) tree = { ...place, kind: 'map', entries: this.entriesOf(node, depth + 1) };
    else if (isSeq(node))
      tree = { ...place, kind: 'list', items: node.items.map((item) => this.resolve(item, 0, depth + 1)) };
    else {
      const text = node?.source ?? '';
      tree = { ...place, kind: 'scalar', text, value: !node || isUnquoted(node) ? plainValue(text) : text };
    }
    if (node?.anchor) this.anchors.set(node.anchor, { tree, values: this.values - before });
    return tree;
  }

  private follow(name: string, place: Place): YamlNode {
    const anchor = this.anchors.get(name);
    if (!anchor) throw errorAt(place, `*${name} has no anchor. Define &${name} above it, or put the value in quotes.`);
    this.count(anchor.values, place);
    return { ...anchor.tree, ...place };
  }

  private count(values: number, place: Place): void {
    this.values += values;
    if (this.values <= MAX_VALUES) return;
    throw errorAt(place, `with its aliases written out, it is past the limit of ${MAX_VALUES} values. Use fewer.`);
  }

  /** The last of two equal keys wins; a key of the map's own wins over a merged one, wherever it stands. */
  private entriesOf(map: YAMLMap.Parsed, depth: number): Map<string, YamlNode> {
    const merged: [string, YamlNode][][] = [];
    const own: [string, YamlNode][] = [];
    for (const pair of map.items) {
      const key = this.resolve(pair.key, 0, depth);
      if (key.kind !== 'scalar') throw errorAt(key, 'a key must be a name. Put a value that begins with { in quotes.');
      const value = this.resolve(pair.value, pair.key.range[0], depth);
      if (key.text !== '<<' || !isScalar(pair.key) || !isUnquoted(pair.key)) own.push([key.text, value]);
      else {
        for (const source of value.kind === 'list' ? value.items.toReversed() : [value]) {
          if (source.kind !== 'map') throw errorAt(key, '<< merges maps only. Point it at the anchor of a map.');
          merged.push([...source.entries]);
        }
      }
    }
    return new Map([...merged.flat(), ...own]);
  }
}

function isUnquoted({ type, tag }: Scalar): boolean {
  return type === 'PLAIN' && tag !== 'tag:yaml.org,2002:str';
}
