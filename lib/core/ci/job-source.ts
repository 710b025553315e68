import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import { formatUtc, type Seconds } from '@/lib/core/time/time';

/** Of a larger log, only the start and the end are read. */
export const LOG_LIMIT_MIB = 32;

/** Both texts are whole sentences, fit for a browser: never a credential. */
export interface CiFault {
  kind:
    | 'no-token'
    | 'bad-token'
    | 'forbidden'
    | 'quota'
    | 'server'
    | 'unreachable'
    | 'slow'
    | 'repository'
    | 'workflow'
    | 'log'
    | 'reply';
  detail: string;
  fix: string;
}

export interface ReadSpan {
  from: Seconds;
  to: Seconds;
}

export interface CiStatus {
  /** `connecting` until the first read has ended; `failing` while nothing new can be read. What we had stays. */
  state: 'off' | 'connecting' | 'live' | 'failing';
  /** `OWNER/NAME` */
  repository: string | null;
  /** The times for which every deploy job is known, oldest first. */
  read: ReadSpan[];
  /** When the jobs were last known to be current. */
  readAt: Seconds | null;
  /** The worst first. Some leave the source `live`: `no-token`, which says what is missing, or one renamed workflow. */
  faults: CiFault[];
}

/** What CI has reported so far. It answers from memory, and never makes a request. */
export interface CiSource {
  /** Grows when any job or `status.read[].from` changes, but not with each quiet poll. */
  readonly version: number;
  readonly status: CiStatus;
  /** Of all clusters, by `createdAt`, oldest first. The array, and each job, stays the same object until it changes. */
  readonly jobs: readonly CiJob[];
}

export const CI_OFF: CiSource = {
  version: 0,
  status: { state: 'off', repository: null, read: [], readAt: null, faults: [] },
  jobs: [],
};

/** Whether a deploy job that ran at this time would be known. */
export function wasRead({ read }: Pick<CiStatus, 'read'>, time: Seconds): boolean {
  return read.some(({ from, to }) => from <= time && time <= to);
}

/** What is wrong, the fix, and how old what we had is. Null if nothing is. */
export function faultNotice({ state, faults, readAt }: CiStatus): string | null {
  const dated = readAt === null ? 'Nothing is known from CI.' : `What is shown from CI is as of ${formatUtc(readAt)}.`;
  const sentences = faults.flatMap(({ detail, fix }) => [detail, fix]);
  return [...sentences, ...(state === 'failing' ? [dated] : [])].join(' ') || null;
}
