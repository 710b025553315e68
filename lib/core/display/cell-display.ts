import { timeOf } from '@/lib/core/audit-log/run';
import type { RichText } from '@/lib/core/document/rich-text';
import { statusWord, type Tone } from '@/lib/core/document/status-words';
import { differs, differsFromMain } from '@/lib/core/fleet/drift';
import type { Cell, MainDrift } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import { MAIN } from '@/lib/core/git/git-ref';
import { isSideBranch } from '@/lib/core/git/side-branch';
import { clusterPath, healthPath, runPath, withQuery } from '@/lib/core/pages/links';
import { formatAge, formatDuration, type Seconds } from '@/lib/core/time/time';

/** After a count of cells. */
export const COUNT_WORDS: Record<Tone, string> = {
  failed: 'failed',
  broken: 'broken',
  stale: 'stale',
  degraded: 'degraded',
  running: 'running',
  differs: 'differ',
  never: 'never deployed',
  unknown: 'unknown',
  ok: 'match',
  removed: 'removed',
};

/** A small line under a cell's commit. */
export interface CellNote {
  text: RichText;
  /** Left out where a reader may come much later. */
  age?: string;
  /** It is a reason to look at the cell. */
  stressed?: boolean;
  href?: string | null;
}

/** All that a cell says. The page, the picture, the Markdown and the terminal only lay it out. */
export interface CellDisplay {
  tone: Tone;
  /** Its latest run, or its cluster; its diagnosis where what runs is in trouble. */
  href: string;
  /** The failed, running or stale commit, else the last good one. */
  commit: string | null;
  /** After the commit. `≈`: another commit, and the same module. `≠`: another, and no more is known. `…`: git is asked. */
  sign: '≈' | '≠' | '…' | null;
  /** The state, where it isn't `ok`; and the version's age, where it is. */
  word: string | null;
  age: string | null;
  /** The one line that the matrix has room for. The rest is a hover or a tap away. */
  mainNote: CellNote | null;
  /** All of them, for where there is no hover. */
  notes: CellNote[];
  /** The comparison with its baseline. */
  compareHref: string | null;
}

export const FLAG_WORDS = { rollback: 'rollback', 'off-main': 'off main', 'unknown-commit': 'not from git' };

/** Its drift in a word or two, where it differs from its baseline. */
function driftWord({ drift, behind, ahead }: Pick<Cell, 'drift' | 'behind' | 'ahead'>): string | null {
  if (drift === 'behind') return behind ? `${behind} behind` : drift;
  if (drift === 'ahead') return ahead ? `${ahead} ahead` : drift;
  if (drift === 'unknown') return "can't compare";
  return drift === 'different' ? 'differs' : drift === 'diverged' ? drift : null;
}

/** With no staging to match, a ✓ could only mean that it is as main has it. */
function straysFromMain(cell: Cell): boolean {
  return cell.unstaged && cell.baseline !== MAIN && (differsFromMain(cell) || cell.main?.drift === 'unknown');
}

function mainWord({ drift, commits, ahead }: MainDrift): string {
  const word = driftWord({ drift, behind: commits, ahead });
  if (drift === 'unknown') return `${word}`;
  return `${word} ${drift === 'ahead' ? 'of ' : drift === 'diverged' ? 'from ' : ''}main`;
}

/** What sets the last good version apart: `3 behind`, `rollback`. */
export function marksOf(cell: Cell): string[] {
  if (!cell.good || ['ok', 'removed', 'unknown'].includes(deployToneOf(cell))) return [];
  // That it is another commit, the tone and the hash already say.
  const toBaseline = cell.drift === 'different' ? null : driftWord(cell);
  const measured = cell.main && straysFromMain(cell) ? mainWord(cell.main) : toBaseline;
  const drift = cell.flags.includes('unknown-commit') ? null : measured;
  return [...cell.flags.map((flag) => FLAG_WORDS[flag]), ...(drift ? [drift] : [])];
}

function deployToneOf(cell: Cell): Tone {
  if (cell.state !== 'ok') return cell.state;
  // Staging deploys from the merge queue, so a commit off main is no news while it holds the baseline's module.
  const flagged = cell.flags.some((flag) => flag !== 'off-main' || isSideBranch(cell.good?.branch ?? ''));
  return differs(cell) || straysFromMain(cell) || flagged ? 'differs' : cell.pending ? 'unknown' : 'ok';
}

/** Healthy and unknown look alike here: neither is a reason to look at a cell. */
export function troubleOf({ health }: Pick<Cell, 'health'>): 'broken' | 'degraded' | null {
  return health === 'broken' || health === 'degraded' ? health : null;
}

export function toneOf(cell: Cell): Tone {
  return (cell.state === 'ok' && troubleOf(cell)) || deployToneOf(cell);
}

function signOf(cell: Cell, isUnexplained: boolean): CellDisplay['sign'] {
  if (cell.pending) return '…';
  if (cell.drift === 'equivalent' && !straysFromMain(cell)) return '≈';
  return isUnexplained ? '≠' : null;
}

export function displayOf(cell: Cell, asOf: Seconds): CellDisplay {
  const { cluster, module, baseline, drift } = cell;
  const tone = toneOf(cell);
  const [good, latest] = cell.state === 'unknown' ? [null, null] : [cell.good, cell.latest];
  const unsettled = tone === 'failed' || tone === 'running' || tone === 'stale';
  const shown = unsettled ? latest : good;
  const age = good && formatAge(timeOf(good), asOf);
  const marks = marksOf(cell).join(' · ');
  const to = straysFromMain(cell) || drift === 'baseline' ? cell.main && MAIN : baseline;
  const compareHref = to && withQuery('/compare', { from: cluster, to, module });
  const lastGood: CellNote =
    good && age ? { text: ['last good ', { commit: good.commit }], age } : { text: ['no good version'] };
  const mark = (text: string): CellNote => ({ text: [text], stressed: true, href: compareHref });
  const [firstMark] = marksOf(cell);
  const versionNote = firstMark ? mark(unsettled ? `last good: ${firstMark}` : firstMark) : unsettled ? lastGood : null;
  const trouble = troubleOf(cell);
  const diagnosis = healthPath(cluster, module);
  const troubleNote: CellNote | null =
    trouble && unsettled ? { text: [trouble], stressed: true, href: diagnosis } : null;
  return {
    tone,
    href: tone === trouble ? diagnosis : latest ? runPath(latest.runId) : clusterPath(cluster),
    commit: shown && shortCommit(shown.commit),
    sign: good && !unsettled ? signOf(cell, tone === 'differs' && !marks) : null,
    word: cell.state === 'ok' ? trouble : statusWord(tone === 'running' && cell.overdue ? 'overdue' : cell.state),
    age: cell.state === 'ok' ? age : null,
    mainNote: trouble === 'broken' ? (troubleNote ?? versionNote) : versionNote,
    notes: [...(unsettled ? [lastGood] : []), ...(marks ? [mark(marks)] : []), ...(troubleNote ? [troubleNote] : [])],
    compareHref,
  };
}

/** The legend, in the order in which it is shown. It explains only what these cells show. */
export function legendOf(
  cells: readonly (Cell | null)[],
  staleAfter: number,
  baseline?: string | null,
): { tone: Tone | 'equivalent' | 'blank'; text: string }[] {
  const shown = new Set<string>();
  for (const cell of cells) {
    shown.add(cell ? toneOf(cell) : 'blank');
    if (cell?.drift === 'equivalent') shown.add('equivalent');
    if (cell?.drift === 'different' && !cell.pending) shown.add('different');
  }
  const entries = [
    { tone: 'ok', text: `matches the baseline${baseline ? ` (${baseline})` : ''}` },
    { tone: 'equivalent', text: 'another commit, same module' },
    { tone: 'differs', text: `differs${shown.has('different') ? ' (≠ by commit)' : ''}, or needs a look` },
    { tone: 'running', text: 'running' },
    { tone: 'stale', text: `stale: silent for over ${formatDuration(staleAfter)}` },
    { tone: 'failed', text: 'failed' },
    { tone: 'degraded', text: 'degraded: partly down' },
    { tone: 'broken', text: 'broken: deployed, and down' },
    { tone: 'unknown', text: 'unknown, or out of date' },
    { tone: 'blank', text: 'blank: not on this cluster' },
  ] as const;
  // A dated column is hatched whatever its cells' tones, so that entry always stands.
  return entries.filter(({ tone }) => tone === 'unknown' || shown.has(tone));
}
