import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { scratchFolder } from './scratch.fixture';
import { watchFiles } from './watch-files';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

it.each(['file', '.'])('sees every way of changing a file when it watches %j', (watched) => {
  const [dir, elsewhere] = [scratchFolder(), scratchFolder()];
  const [file, next] = [join(dir, 'file'), join(elsewhere, 'next')];
  const linkTo = (name) => {
    writeFileSync(join(elsewhere, name), 'same');
    symlinkSync(join(elsewhere, name), next);
    renameSync(next, file);
  };
  const onChange = vi.fn();
  const stop = watchFiles(() => [join(dir, watched)], onChange);
  const changes = [
    () => writeFileSync(file, 'created'),
    () => writeFileSync(file, 'same'),
    () => (writeFileSync(next, 'same'), renameSync(next, file)),
    () => linkTo('v1'),
    () => linkTo('v2'),
    () => rmSync(file),
  ];
  changes.forEach((change, index) => {
    change();
    vi.advanceTimersByTime(3000);
    expect(onChange).toHaveBeenCalledTimes(index + 1);
  });
  stop();
  changes[0]();
  vi.advanceTimersByTime(3000);
  expect(onChange).toHaveBeenCalledTimes(changes.length);
});
