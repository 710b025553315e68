import { plainValue } from '@/lib/adapters/yaml/scalar';
import { childOf, errorAt, isBlank, type YamlNode } from '@/lib/adapters/yaml/tree';
import { BASE } from '@/lib/core/audit-log/event';
import { type ClusterSpec, environmentFromName } from '@/lib/core/catalogue/cluster';
import { intern } from '@/lib/core/text/outside-text';

const KNOWN_ENVIRONMENT = /^(dev|development|stage|staging|prod|production)$/i;
const OWN_KEYS = ['cluster_name', 'region', 'modules', 'aliases', 'accessible', 'inCluster'];

/** The `clusters` section, in the file's order. Keys that we don't know are the operators'. */
export function readClusterSpecs(section: YamlNode | undefined, defaults: YamlNode | undefined): ClusterSpec[] {
  if (!section || isBlank(section)) return [];
  if (section.kind !== 'map') {
    const fix = 'Write "NAME:" for each, with no dash, and its keys below it. A kubeconfig goes to --kubeconfig.';
    throw errorAt(section, `clusters must hold one entry per cluster, by name. ${fix}`);
  }
  const owners = new Map([...section.entries.keys()].map((id) => [id, id]));
  let home: string | undefined;
  return [...section.entries].map(([id, node]) => {
    const spec = readCluster(id, node, defaults);
    if (spec.inCluster && (home ??= id) !== id) {
      throw errorAt(node, `${home} and ${id} both say inCluster. Keep it on the one that the dashboard runs in.`);
    }
    for (const alias of spec.aliases) {
      const owner = owners.get(alias);
      if (owner !== undefined) {
        const place = childOf(node, 'aliases') ?? node;
        throw errorAt(place, `${alias}, an alias of ${id}, already names the cluster ${owner}. Remove one of the two.`);
      }
      owners.set(alias, id);
    }
    return spec;
  });
}

function readCluster(id: string, node: YamlNode, defaults: YamlNode | undefined): ClusterSpec {
  if (!id.trim()) throw errorAt(node, 'a cluster has no name. Write it before the colon.');
  if (node.kind !== 'map' && !isBlank(node)) {
    const fix = OWN_KEYS.includes(id) ? 'Indent it under its cluster.' : 'Give it keys, such as "region: us-east-1".';
    throw errorAt(node, `clusters.${id} is not a cluster. ${fix}`);
  }
  const own = (key: string): YamlNode | undefined => childOf(node, key);
  const inherited = (key: string): YamlNode | undefined => (isBlank(own(key)) ? childOf(defaults, key) : own(key));
  const clusterName = name(own('cluster_name'), `cluster_name of ${id}`);
  const modules = names(own('modules') ?? childOf(defaults, 'modules'), `modules of ${id}`);
  return {
    id,
    environment: environmentOf(name(inherited('environment'), `environment of ${id}`), id, clusterName),
    clusterName,
    region: name(inherited('region'), `region of ${id}`),
    context: name(own('context'), `context of ${id}`),
    aliases: (names(asList(own('aliases')), `aliases of ${id}`) ?? []).filter((alias) => alias !== id),
    accessible: flag(inherited('accessible'), `accessible of ${id}`) ?? true,
    aws: awsOf(inherited('aws'), childOf(defaults, 'aws'), id),
    ...(flag(own('inCluster'), `inCluster of ${id}`) && { inCluster: true }),
    modules: modules?.filter((module) => module !== BASE).map(intern) ?? null,
  };
}

function environmentOf(given: string | null, id: string, clusterName: string | null): string {
  if (given) return KNOWN_ENVIRONMENT.test(given) ? environmentFromName(given) : given;
  const fromId = environmentFromName(id);
  return fromId === 'other' && clusterName ? environmentFromName(clusterName) : fromId;
}

function awsOf(node: YamlNode | undefined, defaults: YamlNode | undefined, id: string): ClusterSpec['aws'] {
  if (!node || isBlank(node)) return null;
  const fix = 'It takes profile and role; "aws: {}" uses the default credentials.';
  if (node.kind !== 'map') throw errorAt(node, `aws of ${id} must hold keys. ${fix}`);
  for (const [key, child] of node.entries) {
    if (key !== 'profile' && key !== 'role') throw errorAt(child, `aws.${key} of ${id} is not a setting. ${fix}`);
  }
  const read = (key: string): string | null =>
    name(childOf(node, key) ?? childOf(defaults, key), `aws.${key} of ${id}`);
  return { profile: read('profile'), role: read('role') };
}

/** The text as written, also where YAML would see a number. */
function name(node: YamlNode | undefined, what: string): string | null {
  if (!node || isBlank(node)) return null;
  if (node.kind !== 'scalar') throw errorAt(node, `${what} must be a name. Write one word, with no colon after it.`);
  return node.text.trim() || null;
}

function names(node: YamlNode | undefined, what: string): string[] | null {
  if (!node || isBlank(node)) return null;
  const fix = 'Write "- NAME" for each, on lines of their own and indented alike.';
  if (node.kind !== 'list') throw errorAt(node, `${what} must be a list. ${fix}`);
  const all = node.items.flatMap((item) => {
    const text = name(item, `each of the ${what}`);
    // YAML folds a line that is indented too far, or lacks its dash, into the item above.
    if (text && /[\s,]/.test(text)) throw errorAt(item, `"${text}" in the ${what} is not one name. ${fix}`);
    return text ?? [];
  });
  return [...new Set(all)];
}

function asList(node: YamlNode | undefined): YamlNode | undefined {
  return node?.kind === 'scalar' ? { file: node.file, line: node.line, kind: 'list', items: [node] } : node;
}

function flag(node: YamlNode | undefined, what: string): boolean | null {
  if (!node || isBlank(node)) return null;
  const value = node.kind === 'scalar' ? plainValue(node.text) : null;
  if (typeof value !== 'boolean') throw errorAt(node, `${what} must be true or false.`);
  return value;
}
