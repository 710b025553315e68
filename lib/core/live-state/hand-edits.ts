import { type ClusterSpec, isBeforeProd } from '@/lib/core/catalogue/cluster';
import type { FieldManager } from '@/lib/core/workloads/objects';
import type { Deployed } from './objects';

export const HELM = 'helm';
const EDITORS = ['kubectl-edit', 'kubectl-patch', 'kubectl-set', 'kubectl-replace'];
/** ARC's controller (`manager`) and EKS's add-on service write containers as part of their job. */
const CONTROLLERS = ['manager', 'eks'];
/** OSDC's end-to-end tests use lightkube, which goes by the name of its HTTP library. */
const TEST_CLIENT = 'python-httpx';
const TESTED_WORKLOADS = ['node-compactor', 'image-cache-janitor'];
const CONTAINER_FIELD = /[tT]emplate\.spec\.(initC|c)ontainers/;

type Managed = Pick<Deployed, 'name' | 'managers'>;
type Cluster = Pick<ClusterSpec, 'environment'>;

function isApply({ manager, serverSide }: FieldManager): boolean {
  return manager === 'kubectl-client-side-apply' || (manager === 'kubectl' && serverSide === true);
}

/** Whether deploys use this tool. Only the time tells a deploy's use of it from a person's. */
export function isDeployTool(entry: FieldManager): boolean {
  return entry.manager === HELM || isApply(entry);
}

/** Whether something other than helm last set a runner set's limit. */
export function overridesMaxRunners({ manager, specFields }: FieldManager): boolean {
  return manager !== HELM && specFields.includes('maxRunners');
}

/** Whether OSDC's compactor or janitor test may have written this entry. Neither is meant for prod. */
export function isByTestClient({ manager }: FieldManager, { environment }: Cluster): boolean {
  return manager === TEST_CLIENT && isBeforeProd(environment);
}

/** The entries of `managedFields` that neither a deploy, a controller nor a drain leaves. */
export function foreignWritesTo({ managers }: Managed): FieldManager[] {
  return managers.filter((entry) => {
    const { manager, specFields } = entry;
    if (specFields.length === 0 || manager === HELM || CONTROLLERS.includes(manager)) return false;
    if (isApply(entry)) return managers.some((other) => other.manager === HELM);
    // Every drain and every resume leaves this patch.
    if (manager === 'kubectl-patch' && specFields.join() === 'maxRunners') return false;
    if (EDITORS.includes(manager)) return true;
    // Both `kubectl rollout undo` and `kubectl scale` write as plain `kubectl`.
    if (manager === 'kubectl') return specFields.join() !== 'replicas';
    return managers.some(isDeployTool) && specFields.some((field) => CONTAINER_FIELD.test(field));
  });
}

/** The foreign writes, without those of OSDC's tests, which go on owning a setting after they have put it back. */
export function handEditsOf(object: Managed, cluster: Cluster): FieldManager[] {
  const isTestSetting = (entry: FieldManager): boolean =>
    isByTestClient(entry, cluster) &&
    TESTED_WORKLOADS.includes(object.name) &&
    entry.specFields.every((field) => field === 'replicas' || field.includes('].env'));
  return foreignWritesTo(object).filter((entry) => !isTestSetting(entry));
}

/** The command where the manager's name tells it, such as `kubectl set`; else that name as it is. */
export function toolOf(entry: FieldManager): string {
  if (isApply(entry)) return 'kubectl apply';
  return EDITORS.includes(entry.manager) ? entry.manager.replace('-', ' ') : entry.manager;
}
