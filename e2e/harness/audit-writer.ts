import type { ApiServer } from './api-server';

export const NAMESPACE = 'osdc-system';
export const CONFIG_MAPS = `/api/v1/namespaces/${NAMESPACE}/configmaps`;
export const AUDIT_LABELS = { 'app.kubernetes.io/managed-by': 'osdc-deploy-log' };

export interface DeployEvent {
  /** A module, or `deploy` or `deploy-base`. A module is written in both scopes, as `just deploy-module` does. */
  name: string;
  status: 'started' | 'completed' | 'failed';
  /** Default: now. */
  at?: string | Date;
  /** Seconds; on a finish. */
  duration?: number;
  commit?: string;
  branch?: string;
  user?: string;
  /** Default: the server's name. */
  cluster?: string;
}

/** Writes one event as OSDC's deploy-log.sh does: the latest start or finish, and a history of 50 lines. */
export async function writeDeployEvent(server: ApiServer, event: DeployEvent): Promise<void> {
  const { name, status, commit = 'abc1234', branch = 'main', user = 'runner', cluster = server.name } = event;
  const kind = status === 'started' ? 'start' : 'finish';
  const time = new Date(event.at ?? Date.now()).toISOString().replace(/\.\d+/, '');
  const duration = kind === 'finish' ? { duration: String(event.duration ?? 0) } : {};
  const isCommand = name === 'deploy' || name === 'deploy-base';
  const scopes = isCommand
    ? [['cmd', name]]
    : [
        ['cmd', `deploy-module-${name}`],
        ['module', name],
      ];

  for (const [scope, subject] of kind === 'start' ? scopes : scopes.toReversed()) {
    const fields = {
      commit,
      branch,
      user,
      cluster,
      [scope === 'cmd' ? 'command' : 'module']: subject,
      ...duration,
      status,
    };
    await server.putConfigMap(`osdc-deploy-${scope}-${kind}-${subject}`, { ...fields, timestamp: time });
    const history = `osdc-deploy-${scope}-history-${subject}`;
    const { body } = await server.request('GET', `${CONFIG_MAPS}/${history}`);
    const lines = [...(body.data?.entries?.split('\n') ?? []), JSON.stringify({ ts: time, event: kind, ...fields })];
    await server.putConfigMap(history, { entries: lines.slice(-50).join('\n') });
  }
}
