import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import type { KubeObject } from '@/lib/adapters/demo/kube-objects';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { sourcesOf } from '@/lib/cli/read-once';
import type { SourceFlags } from '@/lib/server/flags';
import type { ApiServer } from '@/e2e/harness/api-server';
import { type Clusters, hasKubernetes, startClusters } from '@/e2e/harness/clusters';
import { installCustomKinds } from '@/e2e/harness/custom-kinds';
import { create, createNamespaces, grantRole, removeAll } from '@/e2e/harness/workloads';

export const PATIENTLY = { timeout: 30_000, interval: 200 };
export const test = it.skipIf(!hasKubernetes());

/** A cluster `prod` with the shipped roles for a file's tests, cleared of what each test puts on it. */
export class Stage {
  clusters: Clusters;
  server: ApiServer;
  #sources: SourceFlags;
  #objects: KubeObject[] = [];

  constructor() {
    beforeAll(() => this.#start());
    afterEach(() => this.clear());
    afterAll(() => this.clusters?.stop());
  }

  async put(...objects: KubeObject[]) {
    this.#objects.push(...objects);
    await create(this.server, objects);
  }

  async clear() {
    await removeAll(this.server, this.#objects.splice(0));
    await this.server.clearRecords();
  }

  /** `deploy-audit diagnose`, run in this process. */
  ask(cluster: string, module: string, flags: SourceFlags = {}, form: 'short' | 'json' = 'short') {
    const sources = sourcesOf({ ...this.#sources, data: scratchFolder(), ...flags });
    return sources({ command: 'diagnose', given: { cluster, module }, form });
  }

  async diagnose(module: string, flags: SourceFlags = { helm: true }) {
    const { exitCode, complaint, output } = await this.ask('prod', module, flags, 'json');
    expect(exitCode, complaint).toBe(0);
    return JSON.parse(output);
  }

  async #start() {
    this.clusters = await startClusters(['prod']);
    [this.server] = this.clusters.servers;
    const file = join(this.clusters.dir, 'clusters.yaml');
    writeFileSync(file, 'clusters:\n  prod: { modules: [keda, logging, arc, arc-runners, nodepools, buildkit] }\n');
    this.#sources = { clusters: [file], kubeconfig: this.clusters.kubeconfig };
    await createNamespaces(this.server);
    await installCustomKinds(this.server);
    await grantRole(this.server, 'diagnosis');
    await grantRole(this.server, 'helm');
  }
}
