import type { Commit, CommitNote } from './git-source';
import type { CommitInfo } from './repo-facts';

/** `OWNER/NAME` */
export const REPOSITORY_NAME = /^\w[\w.-]*\/(?!\.+$)[\w.-]+$/;

const SQUASHED = /\s*\(#(\d{1,9})\)\s*$/;
const MERGED = /^Merge pull request #(\d{1,9})\b/;
const LONGEST_FIELD = 200;
const LONGEST_NOTE = 4000;

/** The pull request that a subject names, as GitHub writes it on a squash or a merge. */
export function pullRequestOf(subject: string): number | null {
  const digits = (MERGED.exec(subject) ?? SQUASHED.exec(subject))?.[1];
  return digits === undefined ? null : Number(digits);
}

export function withoutPullRequest(subject: string): string {
  return subject.replace(SQUASHED, '');
}

/** The pull request that a trailer names, as ghstack writes it. */
export function trailedPullRequest(body: string): number | undefined {
  const digits = /^Pull[- ]Request(?: resolved)?: *\S+\/pull\/(\d{1,9})\s*$/im.exec(body)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

const cutAt = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}…` : text);

/** OSDC's pull request template has these fields. A squash wraps one, so it runs on to a blank line or the next. */
function fieldOf(name: string, body: string): string | null {
  const after = new RegExp(`\\*\\*${name}(?::\\*\\*|\\*\\*:)([^]{0,400})`, 'i').exec(body)?.[1] ?? '';
  const [field = ''] = after.split(/\n\s*\n|\n\s*[#*-]|\*\*\w+:|<!--/);
  return cutAt(field.replace(/\s+/g, ' ').trim(), LONGEST_FIELD) || null;
}

export const riskOf = (body: string): string | null => fieldOf('Risk', body);

/** The heading of the note that describes a change, and asks nothing of whoever deploys it. */
export const IMPACT = 'Impact';

const FOR_OPERATORS = /^\W*(notes?\b|deploy|migration)|roll-?out|post-merge|operat(or|ional)|out-of-band|clean-?up/i;
const TRAILER = /^(signed-off-by|co-authored-by|ghstack-[\w-]+|pull[- ]request(?: resolved)?):|^-{5,}$/i;

/** The `**Impact:**` line, and each section whose heading speaks to whoever deploys the commit. */
export function notesOf(body: string): CommitNote[] {
  const sections: { heading: string; level: number; lines: string[] }[] = [];
  let [open, fenced] = [false, false];
  for (const line of body.split(/\r?\n/)) {
    if (line.trimStart().startsWith('```')) fenced = !fenced;
    const [, hashes, title, bold] =
      (!fenced && /^(#{1,4}) (.{1,100})$|^\*\*([^*]{1,100})\*\*:?$/.exec(line.trimEnd())) || [];
    const [heading, level, last] = [(title ?? bold)?.trim().replace(/:$/, ''), hashes?.length ?? 5, sections.at(-1)];
    // Authors mix the first two levels, so either ends a section.
    if (heading && !(open && last && level > Math.max(2, last.level))) {
      open = FOR_OPERATORS.test(heading);
      if (open) sections.push({ heading, level, lines: [] });
    } else if (TRAILER.test(line)) open = false;
    else if (open) last?.lines.push(line);
  }
  const notes = sections.map(({ heading, lines }) => ({ heading, text: cutAt(lines.join('\n').trim(), LONGEST_NOTE) }));
  return [{ heading: IMPACT, text: fieldOf(IMPACT, body) ?? '' }, ...notes].filter(({ text }) => text);
}

/** The web page of a remote, without the user name or token that its address may hold. Null for a local path. */
export function forgeUrlOf(remote: string): string | null {
  const scpLike = /^(?:[^@/\s]+@)?([\w-]+(?:\.[\w-]+)+):(?!\/\/)\/?(.+)$/.exec(remote);
  const address = scpLike ? `ssh://${scpLike[1]}/${scpLike[2]}` : remote;
  if (!URL.canParse(address)) return null;
  const { protocol, host, hostname, pathname } = new URL(address);
  const path = pathname.replace(/(\.git)?\/*$/, '');
  if (protocol === 'https:' || protocol === 'http:') return `${protocol}//${host}${path}`;
  // A host without a dot is an alias in someone's ssh configuration.
  if (!['ssh:', 'git:', 'git+ssh:'].includes(protocol) || !hostname.includes('.')) return null;
  return `https://${hostname === 'ssh.github.com' ? 'github.com' : hostname}${path}`;
}

export function commitInfo(
  { sha, subject, author, time, risk, proposedIn }: Commit,
  forgeUrl: string | null,
): CommitInfo {
  const pullRequest = pullRequestOf(subject) ?? proposedIn ?? null;
  const links = forgeUrl && {
    commit: `${forgeUrl}/commit/${sha}`,
    checks: `${forgeUrl}/commit/${sha}/checks`,
    pullRequest: pullRequest === null ? null : `${forgeUrl}/pull/${pullRequest}`,
  };
  return { sha, subject, author, committedAt: time, pullRequest, risk, links: links || null };
}
