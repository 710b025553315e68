import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { saveDump } from '@/e2e/harness/dump-text';
import { TestRepository } from '@/lib/adapters/git/repository.fixture';
import { DAY, isoTime } from '@/lib/core/time/time';
import { type Figure, get, median, ms, timed, timeFigure } from './measure';
import type { Stage } from './stage';

const CLUSTERS = ['staging-a', 'staging-b', ...[...'abcdef'].map((letter) => `prod-${letter}`)];
const MODULES = ['arc', 'arc-runners', 'nodepools', 'monitoring'];
const RUNNERS = Array.from({ length: 44 }, (_, n) => `l-x86-${n}`);
const [YEAR, DEPLOYS] = [365 * DAY, 100];

const keys = (count: number, valueOf: (n: number) => unknown) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`setting_number_${n}`, valueOf(n)]));

/**
 * A year of commits, in the shares that pytorch/ci-infra has: of each hundred, 28 touch OSDC, 8 of them its clusters
 * file, and one the chart's version. They edit about 90 YAML files, one of them every runner's definition.
 */
function growRepository(git: TestRepository, count: number): string[] {
  const block = () => ({
    arc: keys(12, String),
    harbor: keys(20, String),
    buildkit: keys(20, String),
    modules: MODULES,
  });
  const config = {
    defaults: { ...block(), modules: undefined, arc: { chart_version: '0.0' } },
    clusters: Object.fromEntries(CLUSTERS.map((id) => [id, block()])),
  };
  const configFile = () => [['osdc/clusters.yaml', stringify(config, { aliasDuplicateObjects: false })]];
  const runner = (name: string, n: number) => [
    `osdc/modules/arc-runners/defs/${name}.yaml`,
    `runner:\n  name: ${name}\n  instance_type: m7i.48xlarge\n  vcpu: 61\n  memory: ${n}Gi\n  disk_size: 600\n  gpu: 0\n`,
  ];
  const manifest = stringify({ kind: 'Deployment', spec: keys(80, String) });
  const filesOf = (n: number): string[][] => {
    const turn = n % 100;
    if (turn === 0) config.defaults.arc.chart_version = `0.${n}`;
    else if (turn < 8) config.clusters[CLUSTERS[turn]].harbor.setting_number_0 = n;
    if (turn < 8) return configFile();
    if (turn === 8) return RUNNERS.map((name) => runner(name, n));
    if (turn < 12) return [runner(RUNNERS[n % RUNNERS.length], n)];
    if (turn >= 28) return [[`other/${turn}/main.tf`, `${n}\n`]];
    return [0, 1, 2].map((k) => [
      `osdc/modules/monitoring/kubernetes/${turn}-${k}.yaml`,
      `${manifest}replicas: ${n}\n`,
    ]);
  };
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = Array.from({ length: count }, (_, n) => {
    const files = filesOf(n).map(([path, text]) => `M 644 inline ${path}\n${data(text)}`);
    const time = git.clock + Math.floor((n * YEAR) / count);
    return `commit refs/heads/main\ncommitter dev-a <dev-a@example.com> ${time} +0000\n${data(`Change (#${n + 1})`)}${files.join('')}`;
  });
  git.gitIn(git.path, ['fast-import', '--quiet'], commits.join(''));
  git.git('reset', '-q', '--hard');
  git.git('repack', '-adfq');
  return git.git('rev-list', '--reverse', 'main').split('\n');
}

async function measure(stage: Stage, count: number, factor: number): Promise<Figure[]> {
  const git = new TestRepository();
  stage.onClose(() => git.remove());
  const shas = growRepository(git, count);
  const dumps = join(stage.folder(), 'dumps');
  mkdirSync(dumps);
  for (const [place, cluster] of CLUSTERS.entries()) {
    const deploys = Array.from({ length: DEPLOYS }, (_, n) => Math.floor((n * count) / DEPLOYS) + place).flatMap(
      (index) =>
        MODULES.map((module, step) => {
          const at = isoTime(git.clock + Math.floor((index * YEAR) / count) + 600 * (step + 1));
          return { module, commit: shas[index].slice(0, 8), at };
        }),
    );
    saveDump(dumps, cluster, deploys);
  }
  const flags = ['--clusters', git.clustersFile, '--dumps', dumps, '--data', stage.folder()];
  const { url } = await stage.serve(`blame-${count}`, [...flags, '--now', isoTime(git.clock + YEAR + DAY)]);
  const other = () => get(`${url}/api/v1/compare?from=${CLUSTERS[0]}&to=${CLUSTERS[2]}`);
  await other();
  await get(`${url}/api/v1/fleet`);

  const history = async (q: string) => {
    const { changes } = (await get(`${url}/api/v1/blame?q=${q}`)).json();
    const isTraced = changes.length >= count / 100 && changes.at(-2).clusters.every(({ since }) => since);
    if (!isTraced) throw new Error(`The history of ${q} is incomplete.`);
  };
  let first = 0;
  const reading = timed(() => history('arc.chart_version')).then((took) => (first = took));
  const waits: number[] = [];
  while (!(await Promise.race([reading, sleep(100, false)]))) waits.push(await timed(other));
  const again: number[] = [];
  for (let n = 0; n < 5; n++) again.push(await timed(() => history('arc.chart_version')));
  const size = `${count.toLocaleString('en-US')} commits`;
  const longest = Math.max(...waits);
  return [
    timeFigure(`A key's history, first time, ${size}`, first, 2000 * factor),
    timeFigure(`The same again, ${size}`, median(again), 200 * factor),
    timeFigure(`Then a runner type's, ${size}`, await timed(() => history(RUNNERS[0])), 200 * factor),
    {
      work: `Slowest comparison meanwhile, ${size}`,
      measured: ms(longest),
      target: 'under half of the first',
      met: longest < first / 2,
    },
  ];
}

export async function benchBlame(stage: Stage): Promise<Figure[]> {
  return [...(await measure(stage, 3000, 1)), ...(await measure(stage, 30_000, 10))];
}
