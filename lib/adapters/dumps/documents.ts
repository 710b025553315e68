import { stripVTControlCharacters } from 'node:util';
import { unpaste } from '@/lib/adapters/files/pasted-text';
import { MIB } from '@/lib/adapters/files/read-text';
import { MAX_YAML_BYTES, parseYamlDocuments } from '@/lib/adapters/yaml/parse-yaml';
import { toTextData } from '@/lib/adapters/yaml/tree';
import { messageOf } from '@/lib/core/errors/errors';
import { refusal } from './refusal';

/** The data in a terminal's output, and whatever stood around it: prompts, warnings, a greeting. */
export interface Documents {
  format: 'json' | 'yaml';
  values: unknown[];
  noise: string;
}

const JSON_START = /^[ \t]*(\{\s*("|$(?![\s\S]))|\[\s*[{\]])/m;
const YAML_START = /^([ \t]*)(- )?(apiVersion|items|kind|data|metadata):(\s|$)/m;
const YAML_LINE = /^([ \t#]|-( |--|$)|\.\.\.|[a-z]\w*:( |$)|$)/;
const JSON_REMNANT = /^[ \t]*("[^"\n]*"[ \t]*:|[\]},][\]}, \t]*$)/m;

export function findDocuments(raw: string): Documents {
  const text = asTyped(raw);
  const [json, yaml] = [JSON_START.exec(text), YAML_START.exec(text)];
  if (yaml && (!json || yaml.index < json.index)) return yamlDocuments(text, yaml.index, yaml[1] ?? '');
  return jsonDocuments(text);
}

/** Undoes what terminals and mail programs add: colours, line ends, quoting marks. */
function asTyped(text: string): string {
  return unpaste(
    stripVTControlCharacters(text)
      .replace(/^\uFEFF/, '')
      .replace(/\r\n?/g, '\n')
      .replace(/^>( |$)/gm, ''),
  );
}

function jsonDocuments(text: string): Documents {
  const values: unknown[] = [];
  let noise = '';
  let rest = text;
  for (let start = JSON_START.exec(rest); start; start = JSON_START.exec(rest)) {
    noise += `${rest.slice(0, start.index)}\n`;
    const end = endOfJson(rest, start.index);
    if (end === null) throw refusal('is cut off before its end');
    values.push(parseJson(rest.slice(start.index, end)));
    rest = rest.slice(end);
  }
  noise += rest;
  if (JSON_REMNANT.test(noise)) throw refusal('is cut off: its beginning, or a part, is missing');
  return { format: 'json', values, noise };
}

/** Where the bracket that opens after `from` closes. */
function endOfJson(text: string, from: number): number | null {
  let depth = 0;
  let quoted = false;
  for (let index = from; index < text.length; index++) {
    const character = text[index];
    if (character === '\\') index++;
    else if (character === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return index + 1;
  }
  return null;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length} of its JSON` : '';
    throw refusal(`is damaged${where}: it was edited, cut off, or had its long lines wrapped`);
  }
}

function yamlDocuments(text: string, start: number, indent: string): Documents {
  if (text.length > MAX_YAML_BYTES) throw refusal(`is larger than the limit of ${MAX_YAML_BYTES / MIB} MiB for YAML`);
  const above = text.slice(0, start);
  const lines = text
    .slice(start)
    .split('\n')
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  const stray = lines.findIndex((line) => !YAML_LINE.test(line));
  const below = stray < 0 ? '' : lines.splice(stray).join('\n');
  const damaged = (line: string): Error => refusal(`is cut off or damaged: its YAML can't be read${line}`);
  const linesAbove = above.split('\n').length - 1;
  if (YAML_START.test(below)) throw damaged(` at line ${linesAbove + stray + 1}`);
  try {
    const values = parseYamlDocuments('\n'.repeat(linesAbove) + lines.join('\n'), 'dump').map(toTextData);
    return { format: 'yaml', values, noise: above + below };
  } catch (error) {
    const limit = /past the limit of \d+ values|nested more than \d+ deep/.exec(messageOf(error));
    throw limit
      ? refusal(`is ${limit[0]}`)
      : damaged(/ line \d+/.exec(messageOf(error))?.[0].replace(' ', ' at ') ?? '');
  }
}
