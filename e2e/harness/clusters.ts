import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiServer } from './api-server';
import { freePort, startDaemon } from './daemon';
import { writeKubeconfig } from './kubeconfig';
import { findTool } from './tools';

export interface Clusters {
  /** In the order of their names. */
  servers: ApiServer[];
  /** A scratch folder, removed by `stop`. */
  dir: string;
  /** A kubeconfig file with a context per server, named as it is, for the user `reader`. */
  kubeconfig: string;
  stop(): Promise<void>;
}

/** False, after a loud note, where the programs can't be had: skip the test then. */
export function hasKubernetes(): boolean {
  return findTool('kube-apiserver') !== null && findTool('etcd') !== null;
}

/** Real API servers on one etcd, each with the namespace and the reader's role. `flags` go to kube-apiserver. */
export async function startClusters(names: string[], flags: string[] = []): Promise<Clusters> {
  const dir = mkdtempSync(join(tmpdir(), 'deploy-audit-kube-'));
  const [etcdUrl, peerUrl] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const etcd = await startDaemon(
    findTool('etcd'),
    [
      `--data-dir=${join(dir, 'etcd')}`,
      `--listen-client-urls=${etcdUrl}`,
      `--advertise-client-urls=${etcdUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      '--unsafe-no-fsync',
    ],
    join(dir, 'etcd.log'),
    async () => (await fetch(`${etcdUrl}/health`)).ok,
  );
  const servers = names.map(
    (name, index) =>
      new ApiServer(name, join(dir, `server-${index}`), [
        `--etcd-servers=${etcdUrl}`,
        `--etcd-prefix=/${index}`,
        ...flags,
      ]),
  );
  const stop = async () => {
    await Promise.all(servers.map((server) => server.stop()));
    await etcd.kill();
    rmSync(dir, { recursive: true, force: true });
  };
  try {
    // Two at a time: each takes a core while it starts.
    for (let index = 0; index < servers.length; index += 2) {
      await Promise.all(servers.slice(index, index + 2).map((server) => server.setUp()));
    }
  } catch (error) {
    await stop();
    throw error;
  }
  const kubeconfig = writeKubeconfig(
    join(dir, 'kubeconfig'),
    servers.map((server) => server.context()),
  );
  return { servers, dir, kubeconfig, stop };
}
