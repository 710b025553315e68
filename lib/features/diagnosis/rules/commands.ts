import { BASE, DEPLOY } from '@/lib/core/audit-log/event';
import { AUDIT_NAMESPACE, AUDIT_SELECTOR } from '@/lib/core/audit-log/source';
import { MODULE_LABEL } from '@/lib/core/catalogue/catalogue';
import { justCommand, shellCommand } from '@/lib/core/text/shell';
import type { Cause, Command } from '@/lib/core/workloads/diagnosis';
import { helmNamespaceOf, type Target } from '@/lib/core/workloads/target';

// The operators keep every cluster's tofu state in one region, whatever the cluster's own.
const STATE_REGION = 'us-west-2';
const LOCK_TABLE = 'ciforge-terraform-locks';

function kubectl({ context }: Target, purpose: string, namespace: string | null, ...words: string[]): Command {
  const line = shellCommand('kubectl', '--context', context, ...(namespace ? ['-n', namespace] : []), ...words);
  return { purpose, line, reachesCluster: true };
}

function helm({ context }: Target, purpose: string, namespace: string, ...words: string[]): Command {
  return {
    purpose,
    line: shellCommand('helm', '--kube-context', context, '-n', namespace, ...words),
    reachesCluster: true,
  };
}

function aws({ cluster }: Target, purpose: string, ...words: string[]): Command {
  const profile = cluster.aws?.profile ? ['--profile', cluster.aws.profile] : [];
  return { purpose, line: shellCommand('aws', ...words, ...profile), reachesCluster: false };
}

function podCommands(target: Target, { kind, namespace, example, selector }: Cause): Command[] {
  if (!example) return [];
  const { pod, container, node, os, restarted, started } = example;
  const run = (purpose: string, ...words: string[]): Command => kubectl(target, purpose, namespace, ...words);
  const commands = [run('The pod, with its events', 'describe', 'pod', pod)];
  if (container && started) {
    const log = ['logs', pod, '-c', container, '--tail=200'];
    commands.unshift(
      restarted ? run('Its log from before the last restart', ...log, '--previous') : run('Its log', ...log),
    );
    const inside = os === 'windows' ? ['cmd.exe', '/c', 'tasklist'] : ['/bin/sh', '-c', 'ps; df -h'];
    commands.push(run('A look inside, while the container is up', 'exec', pod, '-c', container, '--', ...inside));
  }
  if (node) commands.push(kubectl(target, 'Its node', null, 'describe', 'node', node));
  if (kind === 'unschedulable') {
    const columns =
      selector.length > 0 ? ['-L', selector.map((term) => term.replace(/=.*/, '')).join()] : ['-o', 'wide'];
    commands.push(kubectl(target, 'The nodes that it could go to', null, 'get', 'nodes', ...columns));
  }
  return commands;
}

function listenerCommands({ cluster }: Target, { kind }: Cause): Command[] {
  const line = kind === 'listener-down' && justCommand('heal-arc-check', cluster.id);
  const purpose = 'What is amiss between runner sets and listeners (this recipe switches your current context)';
  return line ? [{ purpose, line, reachesCluster: true }] : [];
}

function causeCommands(target: Target, found: Cause): Command[] {
  const { kind, object, namespace } = found;
  const [objectKind = '', name = ''] = object.split('/');
  const path = `${objectKind.toLowerCase()}/${name}`;
  if (kind === 'harbor-down') {
    return [kubectl(target, "Harbor's pods", namespace, 'get', 'pods', '-o', 'wide'), ...podCommands(target, found)];
  }
  if (found.example && kind !== 'stalled-rollout') return podCommands(target, found);
  if (objectKind === 'release' && namespace)
    return [helm(target, `The revisions of ${name}`, namespace, 'history', name)];
  const describe = kubectl(target, `${objectKind} ${name}, with its events`, namespace, 'describe', path);
  if (kind === 'job-failed') return [kubectl(target, "The Job's log", namespace, 'logs', path, '--tail=200'), describe];
  if (!kind.endsWith('-rollout')) return [describe];
  const status = kubectl(target, 'How far the rollout is', namespace, 'rollout', 'status', path, '--watch=false');
  return [...podCommands(target, found), status, describe];
}

function moduleCommands(target: Target): Command[] {
  const { facts } = target;
  const commands = facts.namespaces.flatMap((namespace) => [
    kubectl(
      target,
      `What runs in ${namespace}`,
      namespace,
      'get',
      'deployments,daemonsets,statefulsets,pods',
      '-o',
      'wide',
    ),
    kubectl(
      target,
      `Warnings in ${namespace}`,
      namespace,
      'get',
      'events',
      '--field-selector',
      'type=Warning',
      '--sort-by',
      '.lastTimestamp',
    ),
  ]);
  const helmNamespace = helmNamespaceOf(target);
  if (helmNamespace) {
    commands.push(helm(target, 'Releases that are failed or pending', helmNamespace, 'list', '--failed', '--pending'));
  }
  if (facts.clusterKinds.length > 0) {
    const kinds = facts.clusterKinds.join().toLowerCase();
    commands.push(kubectl(target, 'The node pools, each with its module', null, 'get', kinds, '-L', MODULE_LABEL));
  }
  return commands;
}

function infrastructureCommands(target: Target): Command[] {
  const { cluster, facts, stateBucket } = target;
  const module = target.module === DEPLOY ? BASE : target.module;
  const commands: Command[] = [];
  if (cluster.region) {
    const where = ['--name', cluster.clusterName ?? cluster.id, '--region', cluster.region];
    commands.push(
      aws(
        target,
        'What EKS says of the cluster',
        'eks',
        'describe-cluster',
        ...where,
        '--query',
        'cluster.[status,version,health]',
      ),
    );
  }
  const hasState = module === BASE || facts.configKeys.includes('state_bucket');
  if (!stateBucket || !hasState) return commands;

  const key = `${cluster.id}/${module}/terraform.tfstate`;
  const lock = ['--table-name', LOCK_TABLE, '--key', JSON.stringify({ LockID: { S: `${stateBucket}/${key}` } })];
  const folder = `-chdir=modules/${module === BASE ? 'eks' : module}/terraform`;
  const backend = [`bucket=${stateBucket}`, `key=${key}`, `region=${STATE_REGION}`, `dynamodb_table=${LOCK_TABLE}`].map(
    (each) => `-backend-config=${each}`,
  );
  const init = shellCommand('tofu', folder, 'init', '-reconfigure', '-input=false', ...backend);
  return [
    ...commands,
    aws(target, "Who holds the lock on tofu's state", 'dynamodb', 'get-item', '--region', STATE_REGION, ...lock),
    {
      purpose: "What tofu's state holds (in the folder of clusters.yaml)",
      line: `${init} && ${shellCommand('tofu', folder, 'state', 'list')}`,
      reachesCluster: false,
    },
  ];
}

function auditLogCommands(target: Target): Command[] {
  const { cluster, module } = target;
  const commands = [
    kubectl(target, 'The audit log itself', AUDIT_NAMESPACE, 'get', 'configmaps', '-l', AUDIT_SELECTOR, '-o', 'yaml'),
  ];
  const name = module === BASE ? 'deploy-base' : module;
  const status = justCommand('deploy-status', cluster.id, name) ?? justCommand('deploy-status', cluster.id);
  const show = justCommand('show', cluster.id);
  if (!status || !show) return commands;
  return [
    ...commands,
    { purpose: 'Its recent deploys (this recipe switches your current context)', line: status, reachesCluster: true },
    { purpose: 'What is configured there', line: show, reachesCluster: false },
  ];
}

/** For the two likeliest causes. */
export function commandsForCauses(target: Target, causes: readonly Cause[]): Command[] {
  const commands = causes
    .slice(0, 2)
    .flatMap((found) => [...listenerCommands(target, found), ...causeCommands(target, found)]);
  return [...new Map(commands.map((command) => [command.line, command])).values()];
}

/** Those that need no look at the cluster. */
export function generalCommands(target: Target): Command[] {
  if (target.foreign) return [];
  return [...moduleCommands(target), ...auditLogCommands(target), ...infrastructureCommands(target)];
}
