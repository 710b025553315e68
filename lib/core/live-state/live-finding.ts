import type { Seconds } from '@/lib/core/time/time';
import type { Resource } from '@/lib/core/workloads/resource';

/** What puts an object back as its module declares it. */
export type Undo = 'deploy' | 'forced-deploy' | 'reinstall' | null;

export interface HandChange {
  kind: 'changed-by-hand';
  /** `Deployment/alloy`, `release/keda` */
  object: string;
  release: string | null;
  /** `kubectl set`, `helm` */
  tool: string;
  /** By name alone. Empty where only the time gives it away. */
  fields: string[];
  undo: Undo;
}

export type LiveFindingDetail =
  | HandChange
  | {
      kind: 'drained';
      /** How many runner sets the cluster has. */
      sets: number;
      /** The drained sets, where they aren't all. */
      only?: string[];
      by: 'patch' | 'deploy';
      /** The tool of the newest patch. */
      tool?: string;
      /** Staging's compactor test made the patches, and can't be running any more. */
      leftByTest?: true;
      modules: string[];
    }
  | { kind: 'left-behind'; objects: string[] }
  | { kind: 'stale-listeners'; stale: number; images: string[]; controllerImage: string; controllerEdited: boolean }
  | {
      kind: 'unhealthy';
      /** Those with no pod available. */
      workloads: string[];
      runners: 'no-listener' | 'no-set' | null;
      /** The workloads that a deploy made, and that are gone. */
      missing?: string[];
      /** Its other faults, a clause each. */
      troubles?: string[];
    }
  | { kind: 'version-skew'; message: string };

/** Something in a cluster that no deploy recorded. It is archived as JSON, so fields are only ever added. */
export type LiveFinding = LiveFindingDetail & {
  module: string | null;
  /** When it began, if the cluster tells. */
  since: Seconds | null;
  /** While one of these can't be read, nothing shows that it has ended. */
  restsOn: Resource[];
  /** It ended because we could no longer look. */
  unchecked?: true;
};

export type LiveFindingKind = LiveFinding['kind'];
export type LiveFindingOf<Kind extends LiveFindingKind> = Extract<LiveFinding, { kind: Kind }>;
