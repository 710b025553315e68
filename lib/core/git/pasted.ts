import { pullRequestOf } from './forge';

/** What a typed or pasted text may stand for, going by its form alone. */
export interface Pasted {
  /** In lower case, without what surrounds a name where it was copied: `@`, `origin/`, quotes, an address. */
  text: string;
  /** It may be too short to name one commit. */
  hash: string | null;
  /** A bare number is not `certain` to be one. */
  pullRequest: { number: number; certain: boolean } | null;
  /** GitHub's id of a job, or else of a workflow run. Bare digits are not `certain` to be one. */
  ci: { id: number; certain: boolean } | null;
  /** What may be the id of one of our own runs. */
  runId: string | null;
  /** The `OWNER/NAME` that a link or a pull request names. */
  repository: string | null;
}

/** An address with its scheme may stand among other words, as in Markdown or a chat message. */
const ADDRESS = /(?:https?:\/\/[^\s/]+|^[\w-]+(?:\.[\w-]+)*(?:\.[a-z]+|:\d+))(\/[^?#\s<>|)\]"'`]+)/i;
/** Git's short hashes have at least seven digits, and pull requests have fewer. */
const PULL_REQUEST = /^(?:(?:pr|pull[ -]request|pull|gh)[ :-]*#?|(?:[\w.-]+\/[\w.-]+)?# ?)?(\d{1,6})$/;
const PULL_REF = /^(?:refs\/)?pull\/(\d{1,6})(?:\/(?:head|merge))?$/;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const bare = (text: string): string => text.replace(/^[\s"'“‘`(<[*|·]+|[\s"'”’`)>\],.;:*|·]+$/g, '');

/** The words of a row or a sentence, each without its brackets and punctuation. */
export function wordsOf(text: string): string[] {
  return text.split(/\s+/).map(bare).filter(Boolean);
}

function inAddress(path: string): Pasted {
  const plain = decoded(path).toLowerCase();
  const part = (pattern: RegExp): string | null => pattern.exec(plain)?.[1] ?? null;
  const hash = part(/(?:\/(?:commits?|tree|blob|changes)\/|\.\.\.?)([0-9a-f]{7,64})(?:\/|\.patch|\.diff|$)/);
  // Our own page of a pull request is /commits/812. A link to one commit of a pull request means that commit.
  const number = hash ? null : part(/(?:\/pulls?\/|\/issues\/|^\/commits\/#?)(\d{1,6})\b/);
  const ciId = part(/\/jobs?\/(\d+)(?:\/|$)/) ?? part(/\/runs\/(\d+)(?:\/|$)/);
  return {
    // An address names a branch, one of our clusters or modules, or with nothing else in it a person.
    text: part(/(?:\/(?:tree|commits|clusters|modules)\/|^\/(?=[^/]+$))(.+)/) ?? plain,
    hash,
    pullRequest: number ? { number: Number(number), certain: true } : null,
    ci: ciId ? { id: Number(ciId), certain: true } : null,
    runId: /\/runs\/([^/.]+)/.exec(path)?.[1] ?? null,
    repository: /\/([\w.-]+\/[\w.-]+)\/(?:pulls?|issues|commits?|tree|blob|compare|actions)\//.exec(path)?.[1] ?? null,
  };
}

/** The commit of a row of ours or of `git log`: its first hash. Further on, a number or a word is not taken for one. */
function hashAmong(words: string[]): string | null {
  const place = Number(words[0] === 'commit');
  return (
    words.find((word, n) => /^[0-9a-f]{7,64}$/.test(word) && (n === place || /\d[a-f]|[a-f]\d/.test(word))) ?? null
  );
}

function inWords(pasted: string): Pasted {
  const typed = bare(pasted) || pasted.trim();
  const plain = decoded(typed).toLowerCase();
  const part = (pattern: RegExp): string | null => pattern.exec(plain)?.[1] ?? null;
  const hash = part(/^(?:commit )?([0-9a-f]{3,64})$/) ?? hashAmong(wordsOf(plain));
  const inTitle = hash
    ? null
    : (pullRequestOf(pasted.trim()) ?? part(/^(?:pr )?#(\d{1,6}):? /) ?? part(/ #(\d{1,6})$/));
  const number = part(PULL_REQUEST) ?? part(PULL_REF) ?? inTitle;
  const ciId = part(/^(?:(?:run|job) #?)?(\d{7,15})$/);
  return {
    text: part(/^(?:@|(?:refs\/)?(?:heads\/|(?:remotes\/)?(?:origin|upstream)\/))(.+)/) ?? plain,
    hash,
    pullRequest: number ? { number: Number(number), certain: number !== plain } : null,
    ci: ciId ? { id: Number(ciId), certain: ciId !== plain } : null,
    runId: typed,
    repository: /(?:^|[ (])([\w.-]+\/[\w.-]+)#\d+(?: |$)/.exec(typed)?.[1] ?? null,
  };
}

export function readPasted(pasted: string): Pasted {
  // Rich text brings marks of no width with it.
  const text = pasted.replace(/\p{Cf}/gu, '').replace(/\s+/g, ' ');
  const path = ADDRESS.exec(bare(text))?.[1]?.replace(/[/.,]+$/, '');
  return path ? inAddress(path) : inWords(text);
}
