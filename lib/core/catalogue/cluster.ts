import { MINUTE, type Seconds } from '@/lib/core/time/time';

/** One cluster as the configuration describes it. */
export interface ClusterSpec {
  /** The key in clusters.yaml. */
  id: string;
  environment: string;
  /** `cluster_name`: its name in EKS, and usually its kubeconfig context. */
  clusterName: string | null;
  region: string | null;
  /** A kubeconfig context that the configuration names outright. */
  context: string | null;
  /** Former ids. */
  aliases: string[];
  accessible: boolean;
  aws: { profile: string | null; role: string | null } | null;
  /** The dashboard runs in it, and reads it as its pod's service account. */
  inCluster?: boolean;
  /** In deploy order, without `base`. Null when the configuration has no list. */
  modules: string[] | null;
}

export type Access = 'live' | 'dump' | 'demo' | 'connecting' | 'unreachable' | 'unauthorized' | 'no-access';

/** How well we can see a cluster. */
export interface Freshness {
  access: Access;
  /** Cause and fix, when it can't be read. */
  reason: string | null;
  /** When its data was last known to be current; null if it was never read. */
  observedAt: Seconds | null;
  /** Set while its newest data is a dump that someone pasted. */
  importedAt: Seconds | null;
  /**
   * CI tells of deploys that the cluster can't: of `all`, as it was never read, and `observedAt` is then CI's; or of
   * those `since` it was last read. Deploys by hand can't be seen.
   */
  fromCi: 'all' | 'since' | null;
}

export function isReadable(access: Access): boolean {
  return access === 'live' || access === 'dump' || access === 'demo';
}

/** What is deployed there reaches us: from the cluster itself, or from CI where we were never meant to read it. */
export function isFollowed({ access, fromCi }: Pick<Freshness, 'access' | 'fromCi'>): boolean {
  return isReadable(access) || (access === 'no-access' && fromCi === 'all');
}

/** It should be readable, and isn't. */
export function isLost(access: Access): boolean {
  return access === 'unreachable' || access === 'unauthorized';
}

/** A watch confirms itself more often than this. */
export const FRESH_FOR = 2 * MINUTE;

/** Its cells are from an earlier moment than the page is, and must not look current. */
export function isDated(freshness: Freshness, { asOf, past }: { asOf: Seconds; past: boolean }): boolean {
  const { observedAt } = freshness;
  return (
    observedAt !== null && (asOf - observedAt > FRESH_FOR || (past ? isLost(freshness.access) : !isFollowed(freshness)))
  );
}

const PROMOTION_ORDER = ['dev', 'staging', 'prod'];
const ENVIRONMENT_WORDS: [string, RegExp][] = [
  ['staging', /(^|[^a-z])(staging|stage|stg|pre-?prod)([^a-z]|$)/],
  ['dev', /(^|[^a-z])(dev|devel|development)([^a-z]|$)/],
  ['prod', /(^|[^a-z])(?<!non-)(prod|production|prd)([^a-z]|$)/],
];

export function environmentFromName(name: string): string {
  return ENVIRONMENT_WORDS.find(([, pattern]) => pattern.test(name.toLowerCase()))?.[0] ?? 'other';
}

export function isBeforeProd(environment: string): boolean {
  return environment === 'dev' || environment === 'staging';
}

/** Dev, staging, prod, then any other; each in the order given. */
export function inPromotionOrder<T extends { environment: string }>(clusters: readonly T[]): T[] {
  const rank = ({ environment }: T): number => {
    const index = PROMOTION_ORDER.indexOf(environment);
    return index < 0 ? PROMOTION_ORDER.length : index;
  };
  return clusters.toSorted((a, b) => rank(a) - rank(b));
}

/** The cluster's name in an EKS ARN, or null for any other text. */
export function nameInEksArn(text: string): string | null {
  return /^arn:[^:]+:eks:[^:]*:[^:]*:cluster\/(.+)$/.exec(text)?.[1] ?? null;
}

/** A cluster of which only the name is known. */
export function clusterNamed(id: string): ClusterSpec {
  return {
    id,
    environment: environmentFromName(id),
    clusterName: null,
    region: null,
    context: null,
    aliases: [],
    accessible: true,
    aws: null,
    modules: null,
  };
}

/** We know what it held at this moment, or have a dump that stands for that. */
export function isSeen(freshness: Freshness, moment: { past: boolean }): boolean {
  return freshness.observedAt !== null && (moment.past ? !isLost(freshness.access) : isFollowed(freshness));
}
