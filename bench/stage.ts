import { chromium } from '@playwright/test';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { hasKubernetes, startClusters } from '@/e2e/harness/clusters';
import { projectRoot, startProduct } from '@/e2e/harness/product';
import { SAMPLE } from '@/e2e/harness/sample-fleet';
import { stringify } from 'yaml';
import playwright from '@/playwright.config';
import { need } from './measure';

/** Starts what a benchmark needs, and stops it all afterwards. */
export class Stage {
  #closers: (() => unknown)[] = [];

  /** With `profiles`, each server leaves a CPU profile of each thread under that folder. */
  constructor(readonly profiles?: string) {}

  onClose(closer: () => unknown): void {
    this.#closers.unshift(closer);
  }

  async close(): Promise<void> {
    for (const closer of this.#closers.splice(0)) await closer();
  }

  folder(): string {
    const dir = mkdtempSync(join(tmpdir(), 'deploy-audit-bench-'));
    this.onClose(() => rmSync(dir, { recursive: true, force: true }));
    return dir;
  }

  clustersFile(document: object): string {
    const file = join(this.folder(), 'clusters.yaml');
    writeFileSync(file, stringify(document, { aliasDuplicateObjects: false }));
    return file;
  }

  async clusters(names: string[], flags: string[] = []) {
    need(hasKubernetes(), 'kube-apiserver and etcd');
    const clusters = await startClusters(names, flags);
    this.onClose(clusters.stop);
    return clusters;
  }

  /** The sample fleet, each readable cluster in an API server of its own. */
  async sampleFleet(flags: string[] = []) {
    const dumps = readdirSync(join(SAMPLE, 'dumps'));
    const clusters = await this.clusters(
      dumps.map((file) => basename(file, '.json')),
      flags,
    );
    await Promise.all(clusters.servers.map((server, index) => server.loadDump(join(SAMPLE, 'dumps', dumps[index]))));
    return { ...clusters, clustersFile: join(SAMPLE, 'clusters.yaml') };
  }

  async serve(name: string, args: string[], { ready = true, env = {} } = {}) {
    const profiling = this.profiles ? ['--cpu-prof', `--cpu-prof-dir=${join(this.profiles, name)}`] : [];
    const command = [process.execPath, ...profiling, join(projectRoot, 'bin/deploy-audit.mjs')];
    const product = await startProduct(args, env, { command, ready });
    this.onClose(product.stop);
    return product;
  }

  async page() {
    const { launchOptions, viewport } = playwright.use;
    need(launchOptions.executablePath, 'Chromium');
    const browser = await chromium.launch(launchOptions);
    this.onClose(() => browser.close());
    return browser.newPage({ viewport });
  }
}
