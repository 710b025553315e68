import { clusterNamed, type ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { DemoDocument } from './repository';

/** The clusters of the story, by the part that they play. */
export const CAST = {
  baseline: 'ci-staging-use1',
  deploying: 'ci-prod-use1',
  failed: 'ci-prod-use2',
  workbench: 'ci-staging-usw2',
  killed: 'ci-staging-euw1',
  rolledBack: 'ci-prod-usw2',
  next: 'gpu-prod-use2',
  lost: 'ci-prod-euw1',
  foreign: 'partner-prod-use1',
} as const;

const STORY_IDS: string[] = Object.values(CAST);
export const DEFAULT_DEMO_SIZE = STORY_IDS.length;
/** From this size on, every cluster has forty modules. */
export const LARGE_DEMO_SIZE = 20;

export const NEVER_DEPLOYED = 'pypi-cache';

const CORE = ['karpenter', 'arc', 'nodepools', 'arc-runners', 'keda', 'buildkit', 'zombie-cleanup'];
/** No staging cluster has these. */
const GPU = ['nodepools-h100', 'arc-runners-h100'];
const LAST = ['monitoring', 'logging'];
const FILLER = ['cache', 'proxy', 'exporter', 'janitor']
  .flatMap((kind) =>
    ['git', 'npm', 'apt', 'conda', 'model', 'dataset', 'image', 'artifact'].map((of) => `${of}-${kind}`),
  )
  .slice(0, 40 - CORE.length - LAST.length);

const REGIONS = new Map([
  ['use1', 'us-east-1'],
  ['use2', 'us-east-2'],
  ['usw2', 'us-west-2'],
  ['euw1', 'eu-west-1'],
]);

function extraId(index: number): string {
  const environment = index % 5 === 0 ? 'staging' : 'prod';
  return `pool${String(index).padStart(3, '0')}-${environment}-${[...REGIONS.keys()][index % REGIONS.size]}`;
}

function modulesOf(id: string, extraModules: number): string[] {
  return [
    ...CORE,
    ...(id === CAST.next ? GPU : []),
    ...FILLER.slice(0, extraModules),
    ...LAST,
    ...(id === CAST.killed || id === CAST.foreign ? [NEVER_DEPLOYED] : []),
  ];
}

export function isInStory(id: string): boolean {
  return STORY_IDS.includes(id);
}

export function demoClusters(size: number, extraModules = size >= LARGE_DEMO_SIZE ? FILLER.length : 0): ClusterSpec[] {
  return Array.from({ length: size }, (_, index) => {
    const id = STORY_IDS[index] ?? extraId(index + 1);
    return {
      ...clusterNamed(id),
      clusterName: id,
      region: REGIONS.get(id.slice(-4)) ?? null,
      accessible: id !== CAST.foreign,
      modules: modulesOf(id, extraModules),
    };
  });
}

/** The `clusters` section of their clusters.yaml. */
export function clustersSection(clusters: ClusterSpec[]): DemoDocument['clusters'] {
  return Object.fromEntries(
    clusters.map(({ id, region, modules }) => [
      id,
      { cluster_name: id, region, state_bucket: `tfstate-${id}`, modules },
    ]),
  );
}
