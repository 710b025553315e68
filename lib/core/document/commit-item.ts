import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Item } from './document';
import type { LinkSpan, RichText } from './rich-text';

/** The forge's pages for a commit. Its checks are the way to a CI deploy's logs. */
export function forgeLinks(info: CommitInfo | null | undefined): LinkSpan[] {
  if (!info?.links) return [];
  const { commit, pullRequest, checks } = info.links;
  return [
    { href: commit, label: 'Commit' },
    ...(pullRequest ? [{ href: pullRequest, label: `Pull request #${info.pullRequest}` }] : []),
    { href: checks, label: 'Checks and CI logs' },
  ];
}

/** A commit, with its subject and author where git knows them. */
export function commitItem(commit: string, info: CommitInfo | null): Item {
  const about: RichText = info ? [` ${info.subject}`, { muted: ` · ${info.author}` }] : [];
  return { text: [{ commit, info }, ...about], links: forgeLinks(info) };
}
