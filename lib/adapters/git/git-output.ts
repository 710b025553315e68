import { notesOf, riskOf, trailedPullRequest } from '@/lib/core/git/forge';
import type { Commit } from '@/lib/core/git/git-source';
import type { Links, TreeChange } from './symbolic-links';

const LINK_MODE = '120000';

/** Every field ends in a zero byte, which none of them can hold. */
export const COMMIT_FORMAT = '%x00%H%x00%P%x00%ct%x00%an%x00%s%x00%b%x00';

/** Reads `rev-list --format=COMMIT_FORMAT`, in which a header line goes before each commit. */
export function readCommits(output: Buffer): Commit[] {
  const fields = output.toString().split('\0');
  const commits: Commit[] = [];
  for (let at = 1; at + 5 < fields.length; at += 7) {
    const [sha = '', parents = '', time, author = '', subject = '', body = ''] = fields.slice(at, at + 6);
    commits.push({
      sha,
      parents: parents ? parents.split(' ') : [],
      time: Number(time),
      author,
      subject,
      risk: riskOf(body),
      notes: notesOf(body),
      proposedIn: trailedPullRequest(body),
    });
  }
  return commits;
}

/** Reads `diff-tree --stdin --always --raw -z`: a commit's hash, then a status and a path for each file. */
export function readDiffs(output: Buffer): TreeChange[][] {
  const fields = output.toString().split('\0');
  const contents = (id = ''): string | null => (/^0*$/.test(id) ? null : id);
  const diffs: TreeChange[][] = [];
  for (let at = 0; at < fields.length - 1; at++) {
    const field = fields[at] ?? '';
    if (field.startsWith(':')) {
      const [oldMode, newMode, before, after] = field.slice(1).split(' ');
      const [path, wasLink, isLink] = [fields[++at] ?? '', oldMode === LINK_MODE, newMode === LINK_MODE];
      diffs.at(-1)?.push({ path, before: contents(before), after: contents(after), wasLink, isLink });
    } else {
      diffs.push([]);
    }
  }
  return diffs;
}

/** Reads the same with `--find-renames`, where a renamed file has its former path and then its new one. */
export function readRenames(output: Buffer): Map<string, string>[] {
  const fields = output.toString().split('\0');
  const diffs: Map<string, string>[] = [];
  for (let at = 0; at < fields.length - 1; at++) {
    const [field = '', first = '', second = ''] = fields.slice(at, at + 3);
    const isRename = / R\d*$/.test(field);
    if (!field.startsWith(':')) diffs.push(new Map());
    else at += isRename ? 2 : 1;
    if (isRename) diffs.at(-1)?.set(second, first);
  }
  return diffs;
}

/** Reads `ls-tree -r -z`: a mode, a type and a name, then a tab and the path. */
export function readLinks(output: Buffer): Links {
  const entries = output.toString().split('\0');
  const links = entries.filter((entry) => entry.startsWith(LINK_MODE)).map((entry) => /(\w+)\t([^]*)/.exec(entry));
  return new Map(links.map((match) => [match?.[2] ?? '', match?.[1] ?? '']));
}

/** Reads `cat-file --batch`: a line with the size and then the contents, or a line that says `missing`. */
export function readObjects(output: Buffer): (Buffer | null)[] {
  const objects: (Buffer | null)[] = [];
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1 || output.length;
    const size = /^\w+ \w+ (\d+)\n$/.exec(output.toString('latin1', at, start))?.[1];
    objects.push(size === undefined ? null : output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return objects;
}
