import { cpus, loadavg, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { format } from 'prettier';
import { runCli } from '@/e2e/harness/product';
import { messageOf } from '@/lib/core/errors/errors';
import { benchKubectl, benchStatus } from './against-kubectl';
import { benchBlame } from './blame';
import { benchCommands } from './commands';
import { benchDiagnosis } from './diagnosis';
import { benchGitHub } from './github';
import { benchLatency, benchViewers } from './live';
import { benchLiveState } from './live-state';
import { benchWeight } from './matrix-weight';
import { type Figure, Skipped } from './measure';
import { benchHuge, benchTenfold } from './scale';
import { benchSoak } from './soak';
import { Stage } from './stage';

/** A part is a function that gives its figures, a line in one of these lists, and its method in docs/performance.md. */
type Parts = Record<string, (stage: Stage) => Promise<Figure[]>>;

/** The benchmark. These must take under ten minutes together, on two cores. */
const USUAL: Parts = {
  kubectl: benchKubectl,
  wide: (stage) => benchTenfold(stage, { clusters: 80, days: 365 }),
  deep: (stage) => benchTenfold(stage, { clusters: 8, days: 3650 }),
  huge: benchHuge,
  blame: benchBlame,
};

/** These run only when they are named. Most of their time is spent waiting. */
const ON_REQUEST: Parts = {
  status: benchStatus,
  commands: benchCommands,
  latency: benchLatency,
  viewers: benchViewers,
  weight: benchWeight,
  diagnosis: benchDiagnosis,
  github: benchGitHub,
  'live-state': benchLiveState,
  soak: benchSoak,
};

const PARTS = { ...USUAL, ...ON_REQUEST };
const program = new Command('npm run bench --')
  .description('Measures the built product. A Markdown table goes to stdout, and details to stderr.')
  .addArgument(new Argument('[parts...]', 'what to measure').choices(Object.keys(PARTS)).default(Object.keys(USUAL)))
  .option('--profile <dir>', 'leave a CPU profile of each server there; it slows them')
  .parse();
const { profile } = program.opts();

const built = await runCli(['--version']);
if (built.code !== 0) program.error(built.stderr, { exitCode: 2 });

const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}`;
const heading = `${machine}, Node ${process.versions.node}; load average ${loadavg()[0].toFixed(1)} at the start.`;
const rows = ['| Part | Work | Measured | Target | Met |', '|---|---|---|---|---|'];

let stage: Stage;
process.on('SIGINT', () => void stage.close().finally(() => process.exit(130)));
for (const name of program.processedArgs[0]) {
  console.error(`${name}, ${Math.round(performance.now() / 1000)} s in:`);
  stage = new Stage(profile && resolve(profile));
  try {
    for (const { work, measured, target, met } of await PARTS[name](stage)) {
      rows.push(`| \`${name}\` | ${work} | ${measured} | ${target} | ${met ? 'yes' : '**no**'} |`);
      console.error(rows.at(-1));
    }
  } catch (error) {
    rows.push(`| \`${name}\` | Not measured: ${messageOf(error).split('\n')[0]} | | | |`);
    if (!(error instanceof Skipped)) {
      console.error(error);
      process.exitCode = 1;
    }
  } finally {
    await stage.close();
  }
}
console.error(`Done in ${Math.round(performance.now() / 1000)} s.\n`);
process.stdout.write(await format([heading, '', ...rows].join('\n'), { parser: 'markdown' }));
