import { parse } from 'csv-parse/sync';
import { marked } from 'marked';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { saveDump } from '@/e2e/harness/dump-text';
import { SAMPLE, SAMPLE_NOW } from '@/e2e/harness/sample-fleet';
import { Painter } from '@/lib/adapters/canvas/painter';
import paintPicture from '@/lib/adapters/canvas/picture.worker';
import { sizeOf } from '@/lib/adapters/canvas/picture.fixture';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { apiOn } from '@/lib/server/api.fixture';

// The painter's thread needs the build, so its work is done on this one.
const painting = vi.spyOn(Painter.prototype, 'paint');
beforeAll(() => void painting.mockImplementation(async (picture) => paintPicture(picture)));
afterAll(() => painting.mockRestore());

const now = '2026-08-21T23:00:00Z';
const get = (api, path: string) => api.get(`export/${path}`);
const text = async (api, path: string) => (await get(api, path)).text();
const sheet = async (api, path: string) => parse<Record<string, string>>(await text(api, path), { columns: true });
const picture = async (api, path: string) => sizeOf(Buffer.from(await (await get(api, path)).arrayBuffer()));

test('the exports of the sample fleet say what the API says, now and in the past', async () => {
  const api = await apiOn({ clusters: [join(SAMPLE, 'clusters.yaml')], dumps: join(SAMPLE, 'dumps'), now: SAMPLE_NOW });
  for (const query of ['', 'at=2026-03-12T16:25:00Z&baseline=core-prod-aws-uw2']) {
    const { cells } = await api.json(`fleet?${query}`);
    const lines = await sheet(api, `matrix.csv?removed=1&${query}`);
    expect(
      lines.map((line) => [line.cluster, line.module, line.state, line.drift, line.good_commit].join()).sort(),
    ).toEqual(
      cells.map((cell) => [cell.cluster, cell.module, cell.state, cell.drift, cell.good?.commit].join()).sort(),
    );
  }
  const matrix = await text(api, 'matrix.md');
  expect(matrix).toContain(
    '| arc · staging is split | `e17d8b4` 9h | `3f6a2c8` ≠ 7h | `e17d8b4` 8h | `e17d8b4` 4h | `e17d8b4` 7m | `e17d8b4` 1h | ? | ? |',
  );
  expect(matrix).toContain("Can't be read (no access): ext-prod-aws-an1 and ext-prod-aws-as1.");

  const [{ runId }] = (await api.json('fleet')).failures;
  expect(await text(api, `runs/${runId}.md`)).toContain('**Last good:** `c90f3a6`');
  const earlier = await text(api, `runs/${runId}.md?at=2026-03-12T16:25:00Z`);
  expect(earlier).toMatch(/\| \[monitoring\]\(\S+\) \| running \|/);
  expect(earlier).not.toMatch(/failed (on|at)|\| failed|still open|16:32/);
  for (const path of [
    'matrix.png',
    'timeline.png',
    `runs/${runId}.png`,
    'matrix.png?at=2026-03-12T16:25:00Z&environment=prod',
  ]) {
    expect((await picture(api, path)).width).toBeGreaterThan(2000);
  }
});

test('names in any script, formulas and markup stay text', async () => {
  const people = ['=SUM(A1:A9)', '山田 🚀', 'مستخدم', '<b>@oncall</b> | [a](b)', '"a,b"', 'नमस्ते 𓀀'];
  const deploys = people.map((user, n) => ({
    ...{ module: 'arc', commit: 'aaa1111', user, branch: `-${user}`, at: `2026-08-20T1${n}:00:00Z` },
    status: 'failed' as const,
  }));
  const cluster = 'prod-東京-🚀';
  const api = await apiOn({ dumps: saveDump(scratchFolder(), cluster, deploys), now });
  const lines = (await sheet(api, 'timeline.csv')).toReversed();
  expect(lines.map(({ user }) => user)).toEqual([`'${people[0]}`, ...people.slice(1)]);
  expect(lines.map(({ branch }) => branch)).toEqual(people.map((user) => `'-${user}`));
  const html = marked.parse(await text(api, 'timeline.md'));
  expect(html).toContain('山田 🚀');
  expect(html).not.toMatch(/<b>|href="b"/);
  const run = `runs/${encodeURIComponent(lines[1].id)}`;
  expect(await text(api, `${run}.md`)).toContain(`## arc failed on ${cluster}.`);
  for (const path of ['matrix.png', 'timeline.png', `${run}.png`])
    expect((await picture(api, path)).width).toBeGreaterThan(2000);
});

test('what there is not is refused by name', async () => {
  const api = await apiOn({ demo: true, now });
  const [{ runId }] = (await api.json('fleet')).failures;
  for (const [path, status, words] of [
    ['matrix.pdf', 404, 'no such export'],
    [`runs/${runId}.pdf`, 404, 'no such export'],
    ['runs/nothing.md', 404, 'not the id of a run'],
    ['matrix.png?at=noon', 400, 'at=noon is no time'],
    ['matrix.csv?baseline=nowhere', 404, 'no cluster named nowhere'],
    ['matrix.png?module=nothing', 404, 'nothing'],
    ['matrix.png?environment=nowhere', 404, 'nowhere'],
    ['timeline.png?user=nobody', 404, 'nobody'],
    ['timeline.csv?status=fine', 400, 'is no status'],
  ] as const) {
    const response = await get(api, path);
    expect([response.status, (await response.json()).error.message], path).toEqual([
      status,
      expect.stringContaining(words),
    ]);
  }
});
