import type { CiFault } from '@/lib/core/ci/job-source';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { GH_COMMAND, type Token } from './token';

export class GitHubError extends Error {
  override name = 'GitHubError';

  constructor(
    readonly fault: CiFault,
    /** The HTTP status, if GitHub answered. */
    readonly status: number | null = null,
  ) {
    super(`${fault.detail} ${fault.fix}`);
  }
}

/** Whether other requests may still succeed. With a bad token or a spent quota, none would. */
export function isOfOneRequest(error: unknown): error is GitHubError {
  return error instanceof GitHubError && ['server', 'reply', 'unreachable', 'slow'].includes(error.fault.kind);
}

export function isNotFound(error: unknown): boolean {
  return error instanceof GitHubError && error.status === 404;
}

const PERMISSION = 'with read access to Actions';
const WE_RETRY = 'We try again by ourselves';

function howToGive(tokenEnv: string | undefined): string {
  return tokenEnv
    ? `Set ${tokenEnv} to a token ${PERMISSION}, and start again.`
    : `Set GITHUB_TOKEN to a token ${PERMISSION} or run \`gh auth login\`, and start again.`;
}

const howToFill = (variable: string): string =>
  `Write a token ${PERMISSION} to the file that ${variable} names. It is read again by itself.`;

export function noToken(tokenEnv: string | undefined, fileVariable: string | null): CiFault {
  return {
    kind: 'no-token',
    detail:
      'There is no GitHub token, so we have 60 requests an hour: no logs and no causes of failures, ' +
      'little history, and changes show minutes late.',
    fix: fileVariable
      ? `The token's file is missing, empty or unreadable. ${howToFill(fileVariable)}`
      : howToGive(tokenEnv),
  };
}

export function badToken({ origin, inFile }: Token, why: string): CiFault {
  return {
    kind: 'bad-token',
    detail: `The GitHub token from ${origin} ${why}.`,
    fix: origin === GH_COMMAND ? 'Run `gh auth login`.' : inFile ? howToFill(origin) : howToGive(origin),
  };
}

export function forbidden(what: string, said: string): CiFault {
  return {
    kind: 'forbidden',
    detail: `GitHub refuses to show ${what} (${said}).`,
    fix: `Use a token ${PERMISSION} in that repository, and authorise it for the organisation's single sign-on.`,
  };
}

export function quotaSpent(until: Seconds, hasToken: boolean): CiFault {
  return {
    kind: 'quota',
    detail: `GitHub's rate limit is spent until ${formatUtc(until)}.`,
    fix: `We read on then. ${hasToken ? 'If it recurs, use a token whose owner runs nothing else: they share one quota.' : 'A token raises it from 60 requests an hour to 5,000.'}`,
  };
}

export function historyPaused(until: Seconds): CiFault {
  return {
    kind: 'quota',
    detail: "Older jobs on GitHub haven't been read yet, to leave half of the hour's quota.",
    fix: `We read on at ${formatUtc(until)}. New jobs show meanwhile.`,
  };
}

export function serverFault(what: string, status: number): CiFault {
  return {
    kind: 'server',
    detail: `GitHub answered ${status} when asked for ${what}.`,
    fix: `${WE_RETRY}; see githubstatus.com if it lasts.`,
  };
}

export function slowReply(host: string, seconds: number): CiFault {
  return {
    kind: 'slow',
    detail: `${host} didn't finish a reply within ${seconds} s.`,
    fix: `${WE_RETRY}. If it lasts, check your network and proxy.`,
  };
}

export function strangeReply(what: string): CiFault {
  return {
    kind: 'reply',
    detail: `GitHub's answer for ${what} is not what its API describes.`,
    fix: 'Check dashboard.github.apiUrl, and that no proxy answers in its place.',
  };
}

export function noRepository(repository: string, hasToken: boolean): CiFault {
  return {
    kind: 'repository',
    detail: `GitHub has no repository ${repository} with any of our workflows, or none that we may see.`,
    fix: `Check the name and dashboard.github.workflows. A private repository needs a token ${PERMISSION}${hasToken ? ' there' : ''}.`,
  };
}

export function noWorkflow(file: string, repository: string, others: string[]): CiFault {
  const hint = others.length > 0 ? ` It also has ${others.slice(0, 6).join(', ')}.` : '';
  return {
    kind: 'workflow',
    detail: `${repository} has no workflow ${file}: it was renamed or removed, and its jobs can't be seen.${hint}`,
    fix: 'List the files under their present names in dashboard.github.workflows.',
  };
}

export function logHostFault(host: string, status: number): CiFault {
  return {
    kind: 'log',
    detail: `${host}, which holds GitHub's logs, answered ${status}.`,
    fix: `${WE_RETRY}. If it lasts, check that your proxy lets that host through.`,
  };
}
