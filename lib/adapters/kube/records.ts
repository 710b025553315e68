import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { AUDIT_NAMESPACE, AUDIT_SELECTOR, type ConfigMap } from '@/lib/core/audit-log/source';
import { AccessError, unreachable } from '@/lib/core/fleet/access-check';
import { parseTime } from '@/lib/core/time/time';
import type { KubeClient } from './client';

export const RECORDS_PATH = `/api/v1/namespaces/${AUDIT_NAMESPACE}/configmaps`;
export const MAX_CONFIG_MAPS = 20_000;
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
const PAGE_SIZE = 500;
const LIST_DEADLINE_SECONDS = 120;
const MAX_WAIT_SECONDS = 5;

const managedFields = z.array(z.object({ time: z.string().nullish() })).nullish();

export const configMapSchema = z
  .object({
    metadata: z.object({ name: z.string(), managedFields }),
    data: z.record(z.string(), z.unknown()).nullish(),
  })
  .transform(({ metadata, data }): ConfigMap => {
    const storedAt = Math.max(0, ...(metadata.managedFields ?? []).map(({ time }) => parseTime(time ?? '') ?? 0));
    return { name: metadata.name, data: data ?? {}, ...(storedAt > 0 && { storedAt }) };
  });

const versionsSchema = z.object({
  metadata: z.object({ resourceVersion: z.string() }),
  items: z
    .array(z.object({ metadata: z.object({ name: z.string(), resourceVersion: z.string().nullish() }) }))
    .nullable(),
});

const pageSchema = z.object({
  metadata: z.object({ resourceVersion: z.string(), continue: z.string().nullish() }),
  items: z.array(configMapSchema).nullable(),
});

export interface RecordVersions {
  /** Each ConfigMap's `resourceVersion`, by name. */
  versions: Map<string, string | null | undefined>;
  /** Where a watch takes over. */
  resourceVersion: string;
}

export interface RecordList extends RecordVersions {
  configMaps: ConfigMap[];
}

/** Every audit ConfigMap, or why there is no whole list. A busy server that asks for a short wait gets it. */
export async function listRecords(client: KubeClient): Promise<ConfigMap[] | AccessError> {
  for (let waited = 0; ;) {
    try {
      return (await listWhole(client)).configMaps;
    } catch (error) {
      const trouble = client.explain(error);
      const seconds = Math.ceil(trouble.fault.retryAfterSeconds ?? Infinity);
      waited += seconds;
      if (waited > MAX_WAIT_SECONDS) return trouble;
      await sleep(seconds * 1000);
    }
  }
}

export async function listWhole(client: KubeClient, signal?: AbortSignal): Promise<RecordList> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const deadline = setTimeout(abort, LIST_DEADLINE_SECONDS * 1000).unref();
  signal?.addEventListener('abort', abort);
  try {
    return await listPages(client, PAGE_SIZE, stop.signal).catch((error: unknown) => {
      // The snapshot expired between two pages. A list in one piece can't.
      if (error instanceof AccessError && error.status === 410) return listPages(client, undefined, stop.signal);
      throw error;
    });
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    throw unreachable('connection', `The list was not whole after ${LIST_DEADLINE_SECONDS} s.`, 'Check the network.');
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', abort);
  }
}

function parseList<List>(schema: z.ZodType<List>, answer: unknown): List {
  const list = schema.safeParse(answer).data;
  if (list) return list;
  const fix = "Check that the context's `server` is a Kubernetes API server.";
  throw unreachable('records', 'The answer is not a list of ConfigMaps.', fix);
}

function versionsIn(answer: unknown): RecordVersions {
  const { metadata, items } = parseList(versionsSchema, answer);
  const versions = new Map(items?.map(({ metadata }) => [metadata.name, metadata.resourceVersion]));
  return { versions, resourceVersion: metadata.resourceVersion };
}

/** What the server holds now, without the contents. */
export async function listVersions(client: KubeClient, signal: AbortSignal): Promise<RecordVersions> {
  const query = { labelSelector: AUDIT_SELECTOR };
  return versionsIn(await client.get(RECORDS_PATH, { query, accept: METADATA_ONLY, signal }));
}

async function listPages(client: KubeClient, limit: number | undefined, signal: AbortSignal): Promise<RecordList> {
  const configMaps: ConfigMap[] = [];
  const versions: RecordVersions['versions'] = new Map();
  let next: string | undefined;
  for (;;) {
    const query = { labelSelector: AUDIT_SELECTOR, limit, continue: next };
    const answer = await client.get(RECORDS_PATH, { query, signal });
    const page = parseList(pageSchema, answer);
    for (const configMap of page.items ?? []) configMaps.push(configMap);
    for (const [name, version] of versionsIn(answer).versions) versions.set(name, version);
    if (configMaps.length > MAX_CONFIG_MAPS) throw tooManyConfigMaps();
    next = page.metadata.continue || undefined;
    if (!next) return { configMaps, versions, resourceVersion: page.metadata.resourceVersion };
  }
}

export function tooManyConfigMaps(): AccessError {
  return unreachable(
    'records',
    `${AUDIT_NAMESPACE} holds more than the limit of ${MAX_CONFIG_MAPS} ConfigMaps labelled ${AUDIT_SELECTOR}.`,
    'A module has only six: find what else writes that label.',
  );
}
