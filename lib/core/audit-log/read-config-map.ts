import { messageOf } from '@/lib/core/errors/errors';
import { wellFormed } from '@/lib/core/text/outside-text';
import { DAY, parseTime } from '@/lib/core/time/time';
import { type DeployEvent, isUsableName, stepOfEvent } from './event';
import { MOST_NAMED } from './problems';
import type { Coverage, Reading, RunnerImage } from './reading';
import type { ConfigMap } from './source';

const RECORD_NAME = /^osdc-deploy-(cmd|module)-(start|finish|history)-(.+)$/;
const RUNNER_LOCK = 'arc-runner-version-lock';
const HISTORY_CAP = 50;
const MAX_LINE_LENGTH = 16_384;
/** Anything longer is a clock's fault: the script subtracts a start time that may be unset. */
const MAX_DURATION = 7 * DAY;

type Fields = Record<string, unknown>;
type Subject = Pick<DeployEvent, 'scope' | 'name'>;

/** Reads one ConfigMap. What can't be read is reported and skipped; what is no record says nothing. */
export function readConfigMap({ name, data, storedAt }: ConfigMap): Reading {
  const reading: Reading = {
    name,
    kind: null,
    events: [],
    skipped: 0,
    problems: [],
    coverage: null,
    runnerImages: null,
  };
  const skip = (where: string, why: string): void => {
    if (reading.skipped++ < MOST_NAMED) reading.problems.push(wellFormed(`${where}: ${why}`));
  };
  const attempt = (where: string, read: () => void): void => {
    try {
      read();
    } catch (error) {
      skip(where, messageOf(error));
    }
  };
  if (name === RUNNER_LOCK) reading.runnerImages = readRunnerImages(data['history.json']);

  const [, scope, kind, subjectName = ''] = RECORD_NAME.exec(name) ?? [];
  if (scope !== 'cmd' && scope !== 'module') return reading;
  const subject: Subject = { scope, name: subjectName };
  reading.kind = kind === 'history' ? 'history' : 'latest';
  if (kind !== 'history') {
    attempt(name, () => reading.events.push(readEvent(data, subject, kind)));
    const [event] = reading.events;
    const step = event && stepOfEvent(event);
    if (kind === 'finish' && step && storedAt) reading.finishTime = { step, at: event.at, storedAt };
  } else if (typeof data.entries !== 'string') {
    skip(name, 'it has no entries');
  } else {
    const lines = data.entries.split('\n');
    lines.forEach((line, index) => {
      if (!line.trim()) return;
      // Throwing is slow, and there may be a million such lines.
      if (reading.skipped >= MOST_NAMED && !line.includes('"status"') && !line.includes('"event"')) return skip('', '');
      attempt(`${name}, line ${index + 1}`, () => {
        const fields = readLine(line);
        reading.events.push(readEvent(fields, subject, fields.event));
      });
    });
    reading.coverage = coverageOf(reading.events, reading.events.length + reading.skipped >= HISTORY_CAP);
  }
  return reading;
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function readLine(line: string): Fields {
  if (line.length > MAX_LINE_LENGTH) throw new Error(`it is longer than ${MAX_LINE_LENGTH} characters`);
  const fields = jsonIn(line);
  if (fields === undefined) throw new Error('it is not valid JSON');
  if (!isFields(fields)) throw new Error('it is not a JSON object');
  return fields;
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? wellFormed(value.trim()) : typeof value === 'number' ? String(value) : '';
}

const quoted = (value: unknown): string => JSON.stringify(textOf(value).slice(0, 40));

function readEvent(fields: Fields, subject: Subject, kind: unknown): DeployEvent {
  const time = fields.ts ?? fields.timestamp;
  const at = parseTime(textOf(time));
  if (at === null) throw new Error(textOf(time) ? `${quoted(time)} is no time` : 'it has no time');
  const status = readStatus(textOf(fields.status).toLowerCase(), textOf(kind));
  return {
    scope: subject.scope,
    name: readName(subject.scope === 'cmd' ? fields.command : fields.module, subject.name),
    at,
    status,
    commit: textOf(fields.commit) || 'unknown',
    branch: textOf(fields.branch) || 'unknown',
    user: textOf(fields.user) || 'unknown',
    cluster: textOf(fields.cluster),
    duration: status === 'started' ? null : readDuration(textOf(fields.duration)),
  };
}

/** It becomes a row, and a part of links. */
function readName(value: unknown, otherwise: string): string {
  const name = textOf(value) || wellFormed(otherwise);
  if (!isUsableName(name)) throw new Error(`${quoted(name)} is no name`);
  return name;
}

function readStatus(status: string, kind: string): DeployEvent['status'] {
  if (kind === 'start' ? status === 'started' || !status : !kind && status === 'started') return 'started';
  if ((kind === 'finish' || !kind) && (status === 'completed' || status === 'failed')) return status;
  throw new Error(`the status ${quoted(status)} doesn't fit the event ${quoted(kind)}`);
}

/** An outcome counts without one. */
function readDuration(text: string): number | null {
  if (!/^\d+(\.\d+)?$/.test(text)) return null;
  const seconds = Math.round(Number(text));
  return seconds > MAX_DURATION ? null : seconds;
}

function coverageOf(events: DeployEvent[], capped: boolean): Coverage | null {
  const [first] = events;
  const step = first && stepOfEvent(first);
  if (!step) return null;
  const times = events.map(({ at }) => at).sort((a, b) => a - b);
  return { step, from: times[0] ?? 0, to: times.at(-1) ?? 0, capped };
}

/** The lock is no deploy record, so a broken one is no finding: it lists nothing. */
function readRunnerImages(text: unknown): RunnerImage[] {
  const entries = jsonIn(textOf(text));
  if (!Array.isArray(entries)) return [];
  return entries.filter(isFields).map((entry) => ({
    commit: textOf(entry.osdc_sha),
    tag: textOf(entry.tag),
    digest: textOf(entry.digest),
    resolvedAt: parseTime(textOf(entry.resolved_at)),
  }));
}
