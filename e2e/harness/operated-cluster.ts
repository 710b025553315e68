import { expect } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { listener, listenerPod, runnerSet } from '@/lib/adapters/demo/arc-objects';
import { karpenterObject, type KubeObject, node, times, workload } from '@/lib/adapters/demo/kube-objects';
import type { ApiServer } from './api-server';
import { type Clusters, startClusters } from './clusters';
import { installCustomKinds } from './custom-kinds';
import { type HELMS, operate, writeChart } from './operator';
import { runCli } from './product';
import { create, createNamespaces, grantRole, minutesAgo } from './workloads';

export const CONTROLLER = 'deployment/arc-gha-rs-controller';
/** The last is always at 0, as where a region lacks its instances. */
export const SETS = ['ci-l-x86-8', 'ci-l-x86-16', 'ci-l-arm-8'];
export const controllerImage = (version: string) => `registry.example/gha-runner-scale-set-controller:${version}`;

const MODULES = ['arc', 'nodepools', 'arc-runners', 'buildkit', 'cache-enforcer'];
/** The deploying machine's clock is this many seconds slow. */
const CLOCK_LAG = 60;

/** A real API server with its controllers, deployed to as OSDC does it: with helm and kubectl, between two records. */
export class OperatedCluster {
  clusters: Clusters;
  server: ApiServer;
  sources: string[];
  #lastFinish = 0;

  constructor(readonly helmRelease: (typeof HELMS)[number]) {}

  async start() {
    this.clusters = await startClusters(['prod']);
    [this.server] = this.clusters.servers;
    await Promise.all([createNamespaces(this.server), installCustomKinds(this.server)]);
    await this.server.startControllerManager();
    await create(
      this.server,
      times(8, (n) => node(`node-${n}`, {})),
    );
    this.configure();
    this.sources = ['--clusters', this.#file, '--kubeconfig', this.clusters.kubeconfig];
  }

  grant = (role: 'live-state' | 'helm' | 'diagnosis') => grantRole(this.server, role);
  stop = () => this.clusters?.stop();
  kubectl = (...args: string[]) => operate(this.server, 'kubectl', args);
  helm = (...args: string[]) => operate(this.server, this.helmRelease, args);

  setMaxRunners(set: string, maxRunners: number) {
    const patch = JSON.stringify({ spec: { maxRunners } });
    return this.kubectl('-n', 'arc-runners', 'patch', 'autoscalingrunnerset', set, '--type=merge', '-p', patch);
  }

  configure({ without = '', dashboard = {}, environment = 'prod' } = {}) {
    const modules = MODULES.filter((module) => module !== without);
    writeFileSync(this.#file, stringify({ clusters: { prod: { modules, environment } }, dashboard }));
  }

  /** With no `work`, it is a deploy that found nothing to change. A full one's `work` deploys its steps. */
  async deploy(name: string, work: () => Promise<unknown> = async () => {}) {
    const now = () => Math.floor(Date.now() / 1000) - CLOCK_LAG;
    const start = Math.max(now(), this.#lastFinish + 1);
    await this.server.record({ name, status: 'started', at: new Date(start * 1000) });
    await work();
    const end = (this.#lastFinish = Math.max(now(), start, this.#lastFinish));
    await this.server.record({ name, status: 'completed', at: new Date(end * 1000), duration: end - start });
  }

  upgradeController(version: string) {
    const controller = workload('Deployment', 'arc-systems', 'arc-gha-rs-controller', {
      desired: 2,
      image: controllerImage(version),
    });
    return this.#upgrade('arc', 'arc-systems', writeChart(this.server, 'gha-rs-controller', version, [controller]));
  }

  upgradeRunnerSets(chartVersion: string) {
    const upgrade = (name: string) => {
      const image = `registry.example/actions-runner:2.333.0@sha256:${'a'.repeat(64)}`;
      const set = runnerSet(name, { chartVersion, image, maxRunners: name === SETS.at(-1) ? 0 : 50 });
      const chart = writeChart(this.server, 'gha-rs', chartVersion, [
        { ...set, metadata: { ...set.metadata, annotations: {} } },
      ]);
      return this.#upgrade(name.replace('ci', 'arc'), 'arc-runners', chart);
    };
    return Promise.all(SETS.map(upgrade));
  }

  /** What ARC's controller would do. */
  makeListeners(version: string) {
    const objects = SETS.flatMap((set) => [
      listener(set, { image: controllerImage(version) }),
      listenerPod(set, { startedAt: minutesAgo(1) }),
    ]);
    return create(this.server, objects);
  }

  async applyManifest(objects: KubeObject[]) {
    const file = join(this.server.dir, 'manifest.json');
    const items = objects.map((object) => ({ ...object, status: undefined }));
    writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    await this.kubectl('apply', '-f', file);
  }

  async deployAll(version: string) {
    const pool = { ...karpenterObject('NodePool', 'runners', 'nodepools'), spec: { weight: 1 } };
    const labels = { 'osdc.io/module': 'cache-enforcer' };
    await this.deploy('arc', () => this.upgradeController(version));
    await this.deploy('nodepools', () => this.applyManifest([pool]));
    await this.server.writeStatus(pool, pool.status);
    await this.deploy('arc-runners', () => this.upgradeRunnerSets(version));
    await this.makeListeners(version);
    await this.deploy('buildkit', () =>
      this.applyManifest([workload('Deployment', 'buildkit', 'buildkitd', { desired: 0 })]),
    );
    await this.deploy('cache-enforcer', () =>
      this.applyManifest([workload('DaemonSet', 'kube-system', 'cache-enforcer', { desired: 8, labels })]),
    );
    await this.rollOut('arc-systems', CONTROLLER);
    await this.rollOut('kube-system', 'daemonset/cache-enforcer');
  }

  /** What the kubelets would do, until the workload's controller is content. */
  async rollOut(namespace: string, name: string) {
    const rolledOut = async () => {
      await this.setPods(namespace, name, true);
      return (await this.kubectl('-n', namespace, 'rollout', 'status', name, '--watch=false')).stdout;
    };
    await expect.poll(rolledOut, { intervals: [200], timeout: 60_000 }).toContain('successfully rolled out');
  }

  /** The first `most` of a workload's pods become ready, or cease to be. */
  async setPods(namespace: string, name: string, ready: boolean, most = Infinity) {
    const path = `/api/v1/namespaces/${namespace}/pods`;
    const { body } = await this.server.request('GET', `${path}?labelSelector=app=${name.split('/')[1]}`);
    const condition = { type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: new Date().toISOString() };
    const status = { phase: 'Running', conditions: [condition] };
    for (const { metadata } of body.items.slice(0, most)) {
      await this.server.request(
        'PATCH',
        `${path}/${metadata.name}/status`,
        { status },
        { type: 'application/merge-patch+json' },
      );
    }
  }

  /** What `status` says so many minutes from now, if nothing changes. */
  async statusIn(minutes: number, command = 'status') {
    const now = new Date(Date.now() + minutes * 60_000).toISOString();
    const { code, stdout, stderr } = await runCli([command, '--json', '--now', now, ...this.sources]);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  get #file(): string {
    return join(this.clusters.dir, 'clusters.yaml');
  }

  #upgrade(release: string, namespace: string, chart: string) {
    return this.helm('upgrade', '--install', release, chart, '--namespace', namespace);
  }
}

export const kindsIn = ({ findings }) => findings.map(({ kind }) => kind).sort();
export const messageOf = ({ findings }, kind: string) => findings.find((each) => each.kind === kind)?.message;
export const healthIn = ({ cells }) => Object.fromEntries(cells.map(({ module, health }) => [module, health]));
