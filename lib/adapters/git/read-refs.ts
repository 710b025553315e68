import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Refs } from '@/lib/domain/repo/history-source';
import type { Clone } from './find-clone';
import { linesOf, orNothing, runGit } from './run-git';

/** A clone that is only ever fetched has an old local branch, and one that is worked in has an old remote one. */
const BRANCH_HOMES = ['refs/remotes/upstream/', 'refs/remotes/origin/', 'refs/heads/'];

export async function readRefs({ gitDirectory }: Clone, mainBranch: string | null, signal: AbortSignal): Promise<Refs> {
  // The count tells of commits that were fetched by their hash, and so moved no ref. It goes first, so that
  // whatever arrives in between shows as a change at the next look.
  const count = await runGit(gitDirectory, ['count-objects', '-v'], { signal });
  const listed = await runGit(gitDirectory, ['show-ref', '--head'], { signal }).catch(orNothing);
  const shallow = await readFile(join(gitDirectory, 'shallow')).catch(() => Buffer.alloc(0));

  const refs = new Map(linesOf(listed).map((line) => line.split(' ').reverse() as [string, string]));
  const tipsOf = (branch: string): string[] => BRANCH_HOMES.flatMap((home) => refs.get(home + branch) ?? []);
  const candidates = mainBranch
    ? [tipsOf(mainBranch), [refs.get(`refs/remotes/${mainBranch}`) ?? refs.get(mainBranch) ?? []].flat()]
    : ['main', 'master', 'HEAD'].map(tipsOf);
  return {
    stamp: createHash('sha256').update(count).update(listed).update(shallow).digest('hex'),
    tips: [...new Set(refs.values())],
    main: candidates.find(({ length }) => length > 0) ?? [],
    cutOff: linesOf(shallow),
  };
}
