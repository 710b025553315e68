// `npm test` (--quick) and `npm run test:slow` (--slow): every check, also after one has failed, and then one line that
// sums them up. With both flags, the slow tests' waits are filled with the quick tests' work.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { constants, setPriority, tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureInstalled, root, toolScript } from './checkout.mjs';

const { values: wanted } = parseArgs({ options: { quick: { type: 'boolean' }, slow: { type: 'boolean' } } });
const began = Date.now();
const reports = mkdtempSync(join(tmpdir(), 'deploy-audit-reports-'));
process.once('exit', () => rmSync(reports, { recursive: true }));
const results = [];

/**
 * Runs Node, and says whether it succeeded. A background step gives way to the others, and
 * its output is held until it ends, so that it doesn't mix with theirs.
 */
async function node(args, { env = {}, background = false } = {}) {
  const child = spawn(process.execPath, args, {
    cwd: root,
    stdio: background ? ['ignore', 'pipe', 'pipe'] : ['ignore', 2, 2],
    // Collecting garbage less often saves a quarter of the work with which an API server starts.
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1', GOGC: '400', ...env },
  });
  const held = [];
  if (background) {
    setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    for (const output of [child.stdout, child.stderr]) output.on('data', (chunk) => held.push(chunk));
  }
  const [code] = await once(child, 'close');
  process.stderr.write(Buffer.concat(held));
  return code === 0;
}

async function step(name, check) {
  const startedAt = Date.now();
  const result = { name, passed: 0, failed: 0, skipped: 0, files: [], note: '', ...(await check()) };
  results.push({ ...result, ms: Date.now() - startedAt });
  console.error(`== ${name}: ${result.failed ? 'FAILED' : 'ok'}`);
  return result.failed === 0;
}

const single = (succeeded) => (succeeded ? { passed: 1 } : { failed: 1 });

/** A runner that fails outside any test, as in a hook or on an import, still counts as a failure. */
function suite(succeeded, report, countsOf) {
  if (!existsSync(report)) return { failed: 1 };
  const counts = countsOf(JSON.parse(readFileSync(report, 'utf8')));
  return { ...counts, failed: Math.max(counts.failed, succeeded ? 0 : 1) };
}

async function staticChecks() {
  // ESLint's cache misses a fault that a change of one file's types causes in another, so CI goes without it.
  const cache = (name) => (process.env.CI ? [] : ['--cache', `--cache-location=node_modules/.cache/${name}-results`]);
  const check = (name, args) => step(name, async () => single(await node(args, { background: true })));
  // ESLint takes as long as all the others together.
  const linting = check('lint', [toolScript('eslint'), ...cache('eslint'), '--max-warnings=0', '.']);
  const others = {
    types: [toolScript('typescript', 'tsc')],
    format: [toolScript('prettier'), ...cache('prettier'), '--check', '--log-level=warn', '.'],
    'import cycles': ['scripts/cycles.mjs'],
    'unused code': [toolScript('knip'), '--no-progress'],
  };
  for (const [name, args] of Object.entries(others)) await check(name, args);
  await linting;
}

async function unitTests() {
  const report = join(reports, 'unit.json');
  const args = ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  return suite(await node([toolScript('vitest'), ...args]), report, (totals) => ({
    passed: totals.numPassedTests,
    failed: totals.numFailedTests,
    skipped: totals.numPendingTests,
    files: totals.testResults.map(({ name, startTime, endTime }) => [relative(root, name), endTime - startTime]),
  }));
}

function durationOf({ suites = [], specs = [] }) {
  const tries = specs.flatMap(({ tests }) => tests).flatMap((test) => test.results);
  return [...suites.map(durationOf), ...tries.map(({ duration }) => duration)].reduce((sum, ms) => sum + ms, 0);
}

async function endToEndTests() {
  const report = join(reports, 'e2e.json');
  const projects = Object.keys(wanted).map((name) => `--project=${name}`);
  const args = [toolScript('@playwright/test', 'playwright'), 'test', ...projects, '--reporter=list,json'];
  // Only the slow tests need Firefox, and an empty path stops the search for it.
  const env = { PLAYWRIGHT_JSON_OUTPUT_FILE: report, ...(!wanted.slow && { FIREFOX_PATH: '' }) };
  const succeeded = await node(args, { env });
  return suite(succeeded, report, ({ stats, config, suites }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky,
    skipped: stats.skipped + config.metadata.leftOut.length,
    files: suites.map((file) => [`e2e/${file.file}`, durationOf(file)]),
    note: config.metadata.leftOut.length > 0 ? 'WITHOUT the browser tests: Chromium was not found' : '',
  }));
}

function printSummary() {
  const seconds = (ms) => `${String(Math.round(ms / 1000)).padStart(6)} s`;
  const files = results.flatMap((result) => result.files).sort(([, a], [, b]) => b - a);
  console.error('\nThe slowest files:');
  for (const [file, ms] of files.slice(0, 10)) console.error(`${seconds(ms)}  ${file}`);
  console.error('\nThe steps, which overlap:');
  for (const { name, ms, failed, note } of results) {
    console.error(`${seconds(ms)}  ${name.padEnd(18)}${failed ? 'FAILED' : 'ok    '}  ${note}`.trimEnd());
  }
  console.error(`${seconds(Date.now() - began)}  in all\n`);

  const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((key) =>
    results.reduce((total, result) => total + result[key], 0),
  );
  console.log(`${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`);
  process.exitCode = failed ? 1 : 0;
}

ensureInstalled();
// The unit tests need no build, and much of their time is waiting.
const unit = wanted.quick && step('unit tests', unitTests);
const built = await step('build', async () => single(await node(['scripts/prepare.mjs'])));
// The build writes the route types that the type check and the linter read.
const checks = wanted.quick && staticChecks();
await unit;
if (built) await step('end-to-end tests', endToEndTests);
await checks;
printSummary();
