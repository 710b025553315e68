import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openArchive } from '@/lib/adapters/archive/archive';
import { archiveFileIn } from '@/lib/adapters/archive/archive-file';
import { releasedArchive } from '@/lib/adapters/archive/released.fixture';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { openDashboard } from './dashboard';

function openWith(data: string, clustersText: string) {
  const file = join(scratchFolder(), 'clusters.yaml');
  writeFileSync(file, clustersText);
  return openDashboard({ clusters: [file], data }, { serving: false });
}

const NO_CLUSTERS_FILE = '- a list';

test('a bad clusters file neither creates an archive nor migrates one', async () => {
  const [empty, old] = [scratchFolder(), releasedArchive('0.1.0')];
  const before = readFileSync(archiveFileIn(old));
  for (const data of [empty, old])
    await expect(openWith(data, NO_CLUSTERS_FILE)).rejects.toThrow('not a clusters file');
  expect([readdirSync(empty), readdirSync(old)]).toEqual([[], ['archive.sqlite']]);
  expect(readFileSync(archiveFileIn(old)).equals(before)).toBe(true);
});

test('an archive that was loaded beside a bad clusters file opens whole with a good one', async () => {
  const data = releasedArchive('0.1.0');
  const archive = openArchive(data);
  const counts = [...archive.clusters().keys()].map((id) => [id, archive.eventsOf(id).length] as const);
  archive.close();
  await expect(openWith(data, NO_CLUSTERS_FILE)).rejects.toThrow('not a clusters file');
  const { sources, close } = await openWith(data, 'dashboard: {}');
  expect(counts.map(([id]) => [id, sources.collector.recordsOf(id).events.length])).toEqual(counts);
  expect(counts.some(([, count]) => count > 0)).toBe(true);
  await close();
});
