interface KindFacts {
  /** Its heading in a list. */
  label: string;
  /**
   * What is said of one cluster that has it, and of several. A kind that has these can stand above the matrix, and so
   * has a card, a clause in the headline, a metric and an alert.
   */
  says?: readonly [one: string, several: string];
}

/** Worst first. */
const KINDS = {
  unhealthy: { label: 'Unhealthy modules', says: ['has an unhealthy module', 'have an unhealthy module'] },
  drained: { label: 'Drained', says: ['is drained', 'are drained'] },
  'will-overwrite': {
    label: 'Hotfixes and rollbacks at risk',
    says: ['is about to lose a hotfix or rollback', 'are about to lose a hotfix or rollback'],
  },
  'version-skew': {
    label: 'ARC charts that differ',
    says: ['has mismatched ARC charts', 'have mismatched ARC charts'],
  },
  'wrong-cluster': {
    label: "Another cluster's records",
    says: ["holds another cluster's deploy", "hold another cluster's deploy"],
  },
  'unconfirmed-deploy': {
    label: 'Deploys that left no record',
    says: ['has no record of a CI deploy', 'have no record of a CI deploy'],
  },
  'not-reached': { label: 'Modules not reached', says: ['is half deployed', 'are half deployed'] },
  'checks-failed': { label: 'Failed tests', says: ['has failed its tests', 'have failed their tests'] },
  'changed-by-hand': { label: 'Changes by hand', says: ['has been changed by hand', 'have been changed by hand'] },
  'stale-listeners': { label: 'Stale listeners', says: ['has stale listeners', 'have stale listeners'] },
  'left-behind': { label: 'Left behind', says: ["has a dropped module's objects", "have a dropped module's objects"] },
  'unreadable-record': { label: 'Unreadable records' },
  'clock-skew': { label: 'A wrong clock' },
  'other-name': { label: 'Records under another name' },
  misfiled: { label: 'Misfiled records' },
} as const satisfies Record<string, KindFacts>;

export type FindingKind = keyof typeof KINDS;
export type UrgentKind = {
  [Kind in FindingKind]: (typeof KINDS)[Kind] extends { says: unknown } ? Kind : never;
}[FindingKind];

const FACTS: Record<FindingKind, KindFacts> = KINDS;

export function isUrgentKind(kind: string): kind is UrgentKind {
  return FACTS[kind as FindingKind]?.says !== undefined;
}

/** Worst first. */
export const URGENT_KINDS = Object.keys(KINDS).filter(isUrgentKind);

export function findingLabel(kind: FindingKind): string {
  return FACTS[kind].label;
}

const PAST_TENSE: Record<string, string> = {
  is: 'was',
  are: 'were',
  has: 'had',
  have: 'had',
  holds: 'held',
  hold: 'held',
};

/** What follows the name of a cluster, or a count of them: "is half deployed". */
export function findingPredicate(kind: FindingKind, count = 1, past = false): string {
  const predicate = FACTS[kind].says?.[count === 1 ? 0 : 1] ?? `${count === 1 ? 'has' : 'have'} a finding`;
  return past ? predicate.replace(/^\w+/, (verb) => PAST_TENSE[verb] ?? verb) : predicate;
}
