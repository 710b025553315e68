/** One component of one cell. */
export interface VersionRow {
  cluster: string;
  module: string;
  component: string;
  label: string;
  /** At the cell's last good commit. */
  declared: string | null;
  /** Why `declared` is null. */
  why: string | null;
  /** Git is still looking for `declared`. */
  pending: boolean;
  /** Several when the module's objects disagree; empty when it isn't known. */
  running: string[];
  /** A deploy of the module is under way, so what runs may be ahead of what its last good commit declares. */
  deploying: boolean;
}

const bare = (version: string): string => version.replace(/^v(?=\d)/, '');

export function isSameVersion(a: string, b: string): boolean {
  return bare(a) === bare(b);
}

/** Something runs that the cell's commit doesn't declare. */
export function isMismatched({ declared, running, deploying }: VersionRow): boolean {
  return declared !== null && !deploying && running.some((version) => !isSameVersion(version, declared));
}

/** The two versions in which rows disagree, like with like: what is declared, else what runs. */
export function disagreement(
  a: VersionRow,
  b: VersionRow,
): { of: 'declared' | 'running'; a: string; b: string } | null {
  if (a.declared !== null && b.declared !== null && !isSameVersion(a.declared, b.declared)) {
    return { of: 'declared', a: a.declared, b: b.declared };
  }
  const differ = a.running.some((one) => b.running.some((other) => !isSameVersion(one, other)));
  return differ && String(a.running) !== String(b.running)
    ? { of: 'running', a: a.running.join(', '), b: b.running.join(', ') }
    : null;
}

export function isKnown({ declared, running }: VersionRow): boolean {
  return declared !== null || running.length > 0;
}
