import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Refs } from '@/lib/core/git/git-source';
import { type Clone, runInClone } from './find-clone';
import { linesOf, orNothing } from './run-git';

const REMOTES = ['upstream', 'origin'];

export async function readRefs(clone: Clone, mainBranch: string | null, signal: AbortSignal): Promise<Refs> {
  // The count tells of commits that were fetched by their hash, and so moved no ref. It goes first, so that
  // whatever arrives in between shows as a change at the next look.
  const count = await runInClone(clone, ['count-objects', '-v'], { signal });
  const listed = await runInClone(clone, ['show-ref', '--head'], { signal }).catch(orNothing);
  const shallow = await readFile(join(clone.gitDirectory, 'shallow')).catch(() => Buffer.alloc(0));

  const refs = new Map(linesOf(listed).map((line) => line.split(' ').reverse() as [string, string]));
  // A local branch may be old, or hold what was never pushed, so it counts only where no remote has one.
  const tipsOf = (branch: string): string[] => {
    const pushed = REMOTES.flatMap((remote) => refs.get(`refs/remotes/${remote}/${branch}`) ?? []);
    return pushed.length > 0 ? pushed : [refs.get(`refs/heads/${branch}`) ?? []].flat();
  };
  const candidates = mainBranch
    ? [tipsOf(mainBranch), [refs.get(`refs/remotes/${mainBranch}`) ?? refs.get(mainBranch) ?? []].flat()]
    : ['main', 'master', 'HEAD'].map(tipsOf);
  return {
    stamp: createHash('sha256').update(count).update(listed).update(shallow).digest('hex'),
    tips: [...new Set(refs.values())],
    main: candidates.find(({ length }) => length > 0) ?? [],
    pullRequests: new Map(
      [...refs].flatMap(([name, sha]) => {
        const number = /^refs\/pull\/(\d+)\/head$/.exec(name)?.[1];
        return number ? [[Number(number), sha] as const] : [];
      }),
    ),
    branches: branchesOf(refs),
    cutOff: linesOf(shallow),
  };
}

/** A remote's branch goes before a local one of its name. A mirror has no remotes, and only what was pushed. */
function branchesOf(refs: Map<string, string>): Refs['branches'] {
  const under = (prefix: string, pushed: boolean): [string, { sha: string; pushed: boolean }][] =>
    [...refs].flatMap(([name, sha]) => (name.startsWith(prefix) ? [[name.slice(prefix.length), { sha, pushed }]] : []));
  const remote = REMOTES.toReversed().flatMap((name) => under(`refs/remotes/${name}/`, true));
  return new Map([...under('refs/heads/', remote.length === 0), ...remote].filter(([name]) => name !== 'HEAD'));
}
