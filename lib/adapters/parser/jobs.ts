import { parseDumps } from '@/lib/adapters/dumps/parse-dump';
import { unpaste } from '@/lib/adapters/files/pasted-text';
import { decodeText } from '@/lib/adapters/files/read-text';
import { parseYaml } from '@/lib/adapters/yaml/parse-yaml';
import type { YamlNode } from '@/lib/adapters/yaml/tree';
import { readConfigMap } from '@/lib/core/audit-log/read-config-map';
import type { Reading } from '@/lib/core/audit-log/reading';

export type Job = { bytes: Uint8Array } & ({ kind: 'dumps' } | { kind: 'yaml'; file: string });
export type Parsed = Reading[][] | YamlNode | null;

/** An error's class doesn't survive the way from a thread. */
export type Outcome = { parsed: Parsed } | { refusal: string };

/** Throws a UsageError with cause and fix. */
export function parse(job: Job): Parsed {
  const text = decodeText(job.bytes, job.kind === 'yaml' ? job.file : 'The dump');
  if (job.kind === 'yaml') return parseYaml(unpaste(text), job.file);
  return parseDumps(text).map((configMaps) => configMaps.map(readConfigMap));
}
