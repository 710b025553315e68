import type { CiError, CiErrorKind, DeployJob } from '@/lib/core/audit-log/deploy-job';
import { excerptOf } from './excerpt';

type Ending = Pick<DeployJob, 'conclusion' | 'failedStep' | 'deployStep'>;

export const RUNNERS_FAILED = /^ERROR: \d+ runner\(s\) failed to deploy/;

/** An error's heading stands at most this far above its details. */
const ERROR_HEIGHT = 8;
const AFTERMATH = /^error: [Rr]ecipe .* (failed|was terminated)|^##\[error\]Process completed with exit code|^[╷╵│]$/;
const HELM_ERROR = /\b(UPGRADE|INSTALLATION) FAILED:/;
const HELM_RELEASE = /(?:upgrading|Release) ['"]([\w.-]+)['"]/;
const HELM_KINDS: [CiErrorKind, RegExp][] = [
  ['helm-pending', /another operation \(install\/upgrade\/rollback\) is in progress/],
  ['helm-rejected', /cannot patch|field is immutable/],
  ['helm-timeout', /context deadline exceeded|timed out waiting for the condition/],
];

function stateLock(lines: string[]): CiError | null {
  const start = lines.findIndex((line) => line.includes('Error acquiring the state lock'));
  if (start < 0) return null;
  const block = lines.slice(start);
  const field = (pattern: RegExp): string | null => block.map((line) => pattern.exec(line)?.[1]).find(Boolean) ?? null;
  const lock = { id: field(/^[│ ]*ID: +([A-Za-z\d][A-Za-z\d-]{0,63})$/), who: field(/^[│ ]*Who: +([\w.@-]{1,100})$/) };
  // Without a holder, tofu couldn't even ask for the lock.
  if (!lock.id && block.some((line) => line.includes('ExpiredToken'))) return null;
  const details = block.slice(2).filter((line) => /^[│ ]*(ID|Path|Operation|Who|Created):/.test(line));
  return { kind: 'state-lock', lines: details.length > 0 ? [...block.slice(0, 2), ...details] : block, lock };
}

function expiredSession(lines: string[]): CiError | null {
  const at = lines.findLastIndex((line) => line.includes('ExpiredToken'));
  if (at < 0) return null;
  const heading = lines.slice(0, at + 1).findLastIndex((line) => /^(│ )?Error: /.test(line));
  return { kind: 'credentials', lines: lines.slice(heading >= 0 && at - heading < ERROR_HEIGHT ? heading : at) };
}

function tofu(lines: string[]): CiError | null {
  const planFailed = lines.some((line) => line.trim() === 'Tofu plan failed.');
  // Without colours tofu draws no box, and only the place in the source tells its error from helm's.
  const hasPlace = (index: number): boolean =>
    lines.slice(index + 1, index + 4).some((line) => /^ +on \S+\.tf line \d+/.test(line));
  const start = lines.findIndex(
    (line, index) => line.startsWith('│ Error: ') || (line.startsWith('Error: ') && (planFailed || hasPlace(index))),
  );
  if (start < 0 && !planFailed) return null;
  return { kind: 'tofu', lines: lines.slice(Math.max(0, start)) };
}

function helm(lines: string[]): CiError | null {
  // A first install's error has no "FAILED", and is helm's only because a release was under way.
  const hasRelease = lines.some((line) => HELM_RELEASE.test(line));
  const starts = lines.flatMap((line, index) =>
    HELM_ERROR.test(line) || (hasRelease && /^ *Error: /.test(line)) ? [index] : [],
  );
  const isRunners = RUNNERS_FAILED.test(lines[0] ?? '');
  const start = isRunners ? starts[0] : starts.at(-1);
  if (start === undefined) return null;
  // Helm 4 says it over several lines.
  const next = lines.findIndex((line, index) => index > start && /^ *✗ /.test(line));
  const said = lines.slice(start, next < 0 ? undefined : next).join('\n');
  const kind = HELM_KINDS.find(([, pattern]) => pattern.test(said))?.[0];
  if (!kind) return null;
  const release = lines
    .slice(0, start)
    .map((line) => HELM_RELEASE.exec(line)?.[1])
    .findLast(Boolean);
  return { kind, lines: isRunners ? lines : lines.slice(start), ...(release && { release }) };
}

function harbor(lines: string[]): CiError | null {
  const at = lines.findLastIndex((line) => line.includes('Harbor port-forward not ready'));
  return at < 0 ? null : { kind: 'harbor', lines: lines.slice(at) };
}

function classify({ conclusion, failedStep, deployStep }: Ending, lines: string[]): CiError {
  if (conclusion === 'cancelled' || conclusion === 'timed_out') return { kind: 'cancelled', lines };
  if (failedStep === 'Configure AWS credentials') return { kind: 'credentials', lines };
  // What `just test` prints about helm or tofu is no error of theirs.
  if (!deployStep) return { kind: 'other', lines };
  if (deployStep.conclusion === 'success') return { kind: 'other', lines: [] };
  const known = stateLock(lines) ?? expiredSession(lines) ?? tofu(lines) ?? helm(lines) ?? harbor(lines);
  return known ?? { kind: 'other', lines };
}

/** Why a job failed, from the last lines of the step that did; null if it didn't, or if nothing tells. */
export function errorOf(job: Ending, stepLines: string[], secrets: string[] = []): CiError | null {
  if (!['failure', 'cancelled', 'timed_out'].includes(job.conclusion ?? '')) return null;
  const end = stepLines.findLastIndex((line) => line.startsWith('##[error]'));
  const lines = stepLines.slice(0, end < 0 ? undefined : end + 1).filter((line) => !AFTERMATH.test(line));
  const found = classify(job, lines);
  if (found.kind === 'other' && found.lines.length === 0) return null;
  // Where nothing tells where the cause begins, it is more likely among the last errors than the first.
  const isLocated = !['other', 'cancelled'].includes(found.kind) || RUNNERS_FAILED.test(lines[0] ?? '');
  return { ...found, lines: excerptOf(found.lines, secrets, isLocated ? 'first' : 'last') };
}
