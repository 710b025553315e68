import type { Cell } from '@/lib/domain/fleet';
import { lookOf, type CellLook } from '@/lib/domain/matrix/cell-look';
import type { CommitInfo, RepoFacts } from '@/lib/domain/repo-facts';
import type { Seconds } from '@/lib/domain/time';

export interface CellView extends Cell {
  look: CellLook;
}

export function cellView(cell: Cell, asOf: Seconds): CellView {
  return { ...cell, look: lookOf(cell, asOf) };
}

/** By the hash as recorded. */
export type CommitInfos = Record<string, CommitInfo | undefined>;

/** What the repository has said so far of these commits. */
export function describeAll(repo: RepoFacts, deployed: ({ commit: string } | null)[]): CommitInfos {
  const hashes = new Set(deployed.flatMap((one) => one?.commit ?? []));
  const infos = [...hashes].map((hash) => [hash, repo.describe(hash)] as const);
  return Object.fromEntries(infos.filter((entry): entry is [string, CommitInfo] => entry[1] !== null));
}
