import { readBytes } from '@/lib/adapters/files/read-text';
import { parser } from '@/lib/adapters/parser/parser';
import { MAX_YAML_BYTES } from '@/lib/adapters/yaml/parse-yaml';
import { childOf, errorAt, isBlank, mergeTrees, toData, type YamlNode } from '@/lib/adapters/yaml/tree';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { messageOf, UsageError } from '@/lib/core/errors/errors';
import { readClusterSpecs } from './cluster-specs';
import { readSettings, type Settings } from './settings';

export interface Configuration {
  files: string[];
  /** The first of them that lists clusters. */
  listedIn?: string;
  /** In the files' order. */
  clusters: ClusterSpec[];
  settings: Settings;
  /** Any key of the operators' own, such as `arc.chart_version`: the cluster's value, else that of `defaults`. */
  valueFor(clusterId: string, dottedKey: string): unknown;
}

const START = 'It should have a line "clusters:", with an entry for each below it; see clusters.example.yaml.';

/** Later files merge over earlier ones. Throws a UsageError with file, line and fix. */
export async function loadConfiguration(files: string[]): Promise<Configuration> {
  let root: YamlNode | undefined;
  let listedIn: string | undefined;
  for (const file of files) {
    const tree = await readTree(file);
    if (tree) root = mergeTrees(root, tree);
    if (!isBlank(childOf(root, 'clusters'))) listedIn ??= file;
  }
  const clusters = childOf(root, 'clusters');
  const defaults = childOf(root, 'defaults');
  const dashboard = childOf(root, 'dashboard');
  if (files[0] !== undefined && isBlank(clusters) && !dashboard) {
    throw errorAt(clusters ?? root ?? { file: files[0], line: 1 }, `the file lists no clusters. ${START}`);
  }
  return {
    files,
    listedIn,
    clusters: readClusterSpecs(clusters, defaults),
    settings: readSettings(dashboard),
    valueFor(clusterId, dottedKey) {
      const found = [childOf(clusters, clusterId), defaults]
        .map((start) => dottedKey.split('.').reduce(childOf, start))
        .find((node) => !isBlank(node));
      return found && toData(found);
    },
  };
}

async function readTree(file: string): Promise<YamlNode | null> {
  const bytes = await readBytes(file, MAX_YAML_BYTES).catch((error: unknown) => {
    throw new UsageError(`The clusters file ${messageOf(error)}`);
  });
  const tree = await parser.yaml(bytes, file);
  if (tree && tree.kind !== 'map') throw errorAt(tree, `this is not a clusters file. ${START}`);
  return tree;
}
