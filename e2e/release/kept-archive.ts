import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import type { Product } from '../harness/product';
import { allRuns, getJson } from '../harness/workspace';

export const RELEASES = ['0.1.0', '0.2.0'];

export const folderOf = (release: string) => fileURLToPath(new URL(release, import.meta.url));

/** Unpacks a release's archive into `data`, and gives the flags that serve it with no other source. */
export function unpackArchive(release: string, data: string, now: string): string[] {
  mkdirSync(data, { recursive: true });
  writeFileSync(join(data, 'archive.sqlite'), gunzipSync(readFileSync(join(release, 'archive.sqlite.gz'))));
  // A copy, or the clone that tracks the file would be taken for the deployed repository.
  copyFileSync(join(release, 'clusters.yaml'), join(data, 'clusters.yaml'));
  return ['--data', data, '--clusters', join(data, 'clusters.yaml'), '--now', now];
}

/** Sentences may be reworded; facts may not. */
const withoutProse = (body: object) =>
  JSON.parse(JSON.stringify(body, (key, value) => (key === 'reason' || key === 'message' ? undefined : value)));

export async function answersFrom(product: Product, past: string) {
  return withoutProse({
    fleet: await getJson(product, 'fleet'),
    pastFleet: await getJson(product, `fleet?at=${past}`),
    runs: await allRuns(product),
    gaps: (await getJson(product, 'runs?limit=1000')).gaps,
  });
}
