import { AUDIT_NAMESPACE, AUDIT_SELECTOR, type ConfigMap } from '@/lib/core/audit-log/source';
import { type Documents, findDocuments } from './documents';
import { refusal } from './refusal';

const MAX_CONFIG_MAPS = 20_000;
const [LABEL = '', WRITER] = AUDIT_SELECTOR.split('=');

const KUBECTL_ERROR = /^[ \t]*(error:|Error from server|Unable to connect|The connection to the server)/im;
const NOT_DATA: [RegExp, string][] = [
  [/^[ \t]*(NAMESPACE\s+)?NAME\s+DATA\s+AGE/m, "is kubectl's table, which lists names only"],
  [/^[ \t]*Name:\s+\S+\s+Namespace:/m, 'is the output of kubectl describe'],
  [/^[ \t]*No resources found/m, 'says that kubectl found nothing, so check the cluster and the namespace'],
  [/Error from server \(Forbidden\)/, "is kubectl's error: that user may not list ConfigMaps"],
  [KUBECTL_ERROR, 'is an error from kubectl, so check the login and the connection'],
  [/^\s*$/, 'is empty'],
];

const EMPTY_LIST =
  'is an empty list, which kubectl also prints when it may not list ConfigMaps, so check the login, the permission and the cluster';

type Fields = Record<string, unknown>;

/**
 * The ConfigMaps in kubectl's output as people save or paste it, for each run of kubectl that it seems to hold: one
 * begins with each list, and where a name recurs. Throws a UsageError with cause and fix.
 */
export function parseDumps(text: string): ConfigMap[][] {
  const { format, values, noise } = findDocuments(text);
  const lists = values.flatMap((value) => itemsOf(value, format) ?? []);
  const objects = lists.flatMap(({ items }) => items).map(fieldsOf);
  if (!lists.length || (!objects.length && KUBECTL_ERROR.test(noise))) throw refusal(whyNoData(values, noise));
  // kubectl prints an empty list beside its error, and the error is seldom saved with it.
  if (!objects.length) throw refusal(EMPTY_LIST);
  if (objects.length > MAX_CONFIG_MAPS) throw refusal(`holds more than ${MAX_CONFIG_MAPS} objects, the limit`);

  const configMaps = objects.filter(({ kind, metadata }) => isConfigMapKind(kind) && nameIn(metadata));
  if (!configMaps.length) throw refusal('holds no ConfigMaps');
  const here = configMaps.filter(
    ({ metadata }) => (fieldsOf(metadata).namespace || AUDIT_NAMESPACE) === AUDIT_NAMESPACE,
  );
  if (!here.length) throw refusal(`is of another namespace than ${AUDIT_NAMESPACE}`);
  const isOurs = new Set(
    here.filter(({ metadata }) => (fieldsOf(fieldsOf(metadata).labels)[LABEL] ?? WRITER) === WRITER),
  );
  const dumps: Map<string, ConfigMap>[] = [];
  for (const { items, single } of lists) {
    if (!single) dumps.push(new Map());
    for (const { metadata, data } of items.map(fieldsOf).filter((item) => isOurs.has(item))) {
      const name = nameIn(metadata);
      if (dumps.at(-1)?.has(name) ?? true) dumps.push(new Map());
      dumps.at(-1)?.set(name, { name, data: fieldsOf(data) });
    }
  }
  return dumps.map((dump) => [...dump.values()]);
}

/** Null for JSON that is none of Kubernetes', such as a plugin's log line. */
function itemsOf(value: unknown, format: Documents['format']): { items: unknown[]; single?: true } | null {
  if (Array.isArray(value)) return { items: value };
  const fields = fieldsOf(value);
  const { kind, items, metadata } = fields;
  const isList = kind === 'List' || kind === 'ConfigMapList';
  // YAML has no closing bracket, but kubectl writes a list's kind last, and an object's name after its kind.
  const whole = 'items' in fields ? String(kind).endsWith('List') : kind && (kind !== 'ConfigMap' || nameIn(metadata));
  if (format === 'yaml' && !whole) throw refusal('is cut off before its end');
  if (fieldsOf(metadata).continue) throw refusal('is only the first page of a longer list');
  if (Array.isArray(items) && (isList || !kind || items.length)) return { items };
  if (isList && (items === null || items === 'null')) return { items: [] };
  return nameIn(metadata) ? { items: [value], single: true } : null;
}

/** The items of the API's own list carry no kind. */
function isConfigMapKind(kind: unknown): boolean {
  return typeof kind !== 'string' || /configmap/i.test(kind.normalize('NFKC'));
}

function whyNoData(values: unknown[], noise: string): string {
  const kinds = values.map((value) => fieldsOf(value).kind);
  if (kinds.includes('Status')) return 'is an error from the API server, so check the login and the permission';
  const known = NOT_DATA.find(([pattern]) => pattern.test(noise))?.[1];
  if (values.length && known === 'is empty') return 'holds no ConfigMaps';
  return known ?? "is not kubectl's JSON or YAML";
}

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

function nameIn(metadata: unknown): string {
  const { name } = fieldsOf(metadata);
  return typeof name === 'string' ? name : '';
}
