import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { Painter } from './painter';
import { pictureOf } from './picture.fixture';

// It answers with the heading. The browser tests use the real worker, which exists only in a build.
const ECHO = `export default ({ snapshot: { heading } }) => {
  if (heading === 'throw') throw new Error('broken');
  if (heading === 'exit') process.exit(1);
  return heading;
};`;

const dir = mkdtempSync(join(tmpdir(), 'painter-'));
writeFileSync(join(dir, 'echo.mjs'), ECHO);
const painter = new Painter(pathToFileURL(join(dir, 'echo.mjs')));
afterAll(() => painter.close().then(() => rmSync(dir, { recursive: true })));

test("a worker that can't be loaded fails the picture, and not the server", async () => {
  const broken = new Painter(pathToFileURL(join(dir, 'missing.mjs')));
  await expect(broken.paint(pictureOf('a'))).rejects.toThrow('missing.mjs');
  await broken.close();
});

test('a picture that breaks the thread costs no other picture', async () => {
  const outcomes = await Promise.allSettled(
    ['a', 'throw', 'b', 'exit', 'c'].map((text) => painter.paint(pictureOf(text))),
  );
  expect(outcomes.map((outcome) => (outcome.status === 'fulfilled' ? outcome.value : outcome.reason.message))).toEqual([
    'a',
    'broken',
    'b',
    expect.stringContaining('exited'),
    'c',
  ]);
});

test('it is busy while sixteen wait, and not after', async () => {
  const names = Array.from({ length: 17 }, (_, n) => String(n));
  expect(painter.busy).toBe(false);
  const pictures = names.map((name) => painter.paint(pictureOf(name)));
  expect(painter.busy).toBe(true);
  expect(await Promise.all(pictures)).toEqual(names);
  expect(painter.busy).toBe(false);
});
