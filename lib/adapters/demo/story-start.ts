import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { log } from '@/lib/adapters/log/log';
import { messageOf } from '@/lib/core/errors/errors';
import { DAY, isoTime, parseTime, type Seconds, WEEK } from '@/lib/core/time/time';
import { DEFAULT_DEMO_SIZE, LARGE_DEMO_SIZE } from './clusters';

function readTime(file: string): Seconds | null {
  try {
    return parseTime(readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}

/**
 * Every run's id follows from when the story began, so a restart takes up the same story and its links still open.
 * All that happened since must be played first, so an old one is dropped.
 */
export function storyStart(dataDir: string, now: Seconds, size = DEFAULT_DEMO_SIZE): Seconds {
  const file = join(dataDir, 'demo-start');
  const began = readTime(file);
  if (began !== null && began <= now && now - began < (size < LARGE_DEMO_SIZE ? WEEK : DAY)) return began;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(file, isoTime(now));
  } catch (error) {
    log.info(`The demo's links won't outlast a restart: ${messageOf(error)}`);
  }
  return now;
}
