import type { ReactNode } from 'react';
import { isKnownCommit, shortCommit } from '@/lib/core/git/commit';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { commitPath } from '@/lib/core/pages/links';
import { CopyButton } from './copy-button';
import { Link } from './link';

interface CommitProps {
  commit: string;
  info?: CommitInfo | null;
  /** False in running text, where a button would break the line. */
  copy?: boolean;
}

/** A hash that leads to its page. */
export function Commit({ commit, info, copy = true }: CommitProps): ReactNode {
  if (!isKnownCommit(commit)) return <span className="font-mono text-[0.95em]">{commit}</span>;
  const title = info ? `${info.subject}\n${info.author}` : undefined;
  return (
    <span className="whitespace-nowrap">
      <Link href={commitPath(commit)} title={title} className="name font-mono text-[0.95em]">
        {shortCommit(commit)}
      </Link>
      {copy && <CopyButton text={info?.sha ?? commit} label={`Copy ${shortCommit(commit)}`} />}
    </span>
  );
}
