import type { CiCheck } from '@/lib/core/audit-log/deploy-job';
import { LineSplitter, logLine } from './log-lines';

const MOST_KEPT = 20;
/** So many are counted, which bounds the memory that a log can take. */
const MOST_COUNTED = 5000;

const PYTEST_ID = String.raw`([\w./-]{1,200}\.py(?:::\w{1,120}){0,3})`;
const JOB_NAME = String.raw`([\w.-]{1,80}(?: / [\w.-]{1,80})?)`;

/** Each captures a test's id alone: its parameters and its message may hold anything, secrets included. */
const FAILED_TEST = [
  // pytest's summary, and a worker's report under xdist.
  new RegExp(String.raw`^(?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR) ${PYTEST_ID}(?=$|[[ ])`),
  // pytest -v, which is all there is if the job runs out of time.
  new RegExp(String.raw`^${PYTEST_ID}(?:\[.*\])? (?:FAILED|ERROR)(?: +\[ *\d+%\])?$`),
  // The reports of OSDC's integration and load tests, which list workflow jobs.
  new RegExp(String.raw`^ {4}✗ ${JOB_NAME} .*?\b(?:failure|cancelled|timed_out)\)?$`),
];

/** Reads a test job's log as it streams by, and keeps only which tests failed. */
export class TestLogReader {
  private readonly splitter = new LineSplitter((line) => this.read(line));
  private readonly failed = new Set<string>();

  constructor(private readonly check: CiCheck) {}

  write(chunk: Buffer): void {
    this.splitter.write(chunk);
  }

  skip(): void {
    this.splitter.skip();
  }

  finish(): CiCheck {
    this.splitter.end();
    const failedTests = [...this.failed].slice(0, MOST_KEPT);
    return { ...this.check, failedTests, moreFailedTests: this.failed.size - failedTests.length };
  }

  private read(raw: string): void {
    if (this.failed.size >= MOST_COUNTED) return;
    const { line } = logLine(raw);
    const id = FAILED_TEST.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
    // The id is copied, since a slice would keep the log's whole chunk in memory.
    if (id) this.failed.add(Buffer.from(id).toString());
  }
}
