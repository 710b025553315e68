import { FAILSAFE_SCHEMA, loadAll, Type } from 'js-yaml';
import { decodeText } from '@/lib/adapters/files/read-text';
import type { Documents } from '@/lib/core/git/value-edits';
import { MAX_YAML_BYTES } from './parse-yaml';
import { plainValue } from './scalar';

const scalar = (tag: string, resolve: (text: string | null) => boolean, value: unknown): Type =>
  new Type(`tag:yaml.org,2002:${tag}`, { kind: 'scalar', resolve, construct: () => value });

const schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar('null', (text) => text === null || (text.length <= 4 && plainValue(text) === null), null),
    scalar('merge', (text) => text === '<<', '<<'),
  ],
});

/**
 * A file's documents with each scalar as it was written, so that `3.10` stays that; null if it is no YAML.
 * A history reads thousands of files, so this uses js-yaml, which is many times faster and knows no lines.
 */
export function yamlAsText(bytes: Uint8Array): Documents | null {
  if (bytes.length > MAX_YAML_BYTES) return null;
  try {
    // With `json`, the last of two equal keys wins, as in PyYAML.
    return loadAll(decodeText(bytes, ''), null, { schema, json: true }).filter((document) => document !== null);
  } catch {
    return null;
  }
}
