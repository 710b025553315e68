import { log } from '@/lib/adapters/log/log';
import { faultNotice } from '@/lib/core/ci/job-source';
import type { Feature } from '@/lib/core/feature/feature';
import { STEP_LABELS } from '@/lib/core/fleet/access-check';
import { counted } from '@/lib/core/text/words';
import { type DoctorNeeds, type Examination, examineAccess } from './examine-access';
import { type CiExamination, examineCi } from './examine-ci';

const SIGNS = { ok: '✓', failed: '✗', skipped: '-', limited: '!' };
const LABEL_WIDTH = Math.max(...Object.values(STEP_LABELS).map(({ length }) => length));

/** Exits with 1 if a cluster that should be readable isn't, if none is, or if GitHub is on and can't be read. */
export async function printExamination(needs: DoctorNeeds): Promise<number> {
  const examinations = await examineAccess(needs);
  const count = (verdict: Examination['verdict']): number =>
    examinations.filter((one) => one.verdict === verdict).length;
  const ci = examineCi(needs.ci);
  const ciFailed = ci?.checks.some(({ outcome }) => outcome === 'failed') ?? false;
  const summary = [
    `${count('readable')} of ${counted(examinations.length, 'cluster')} can be read`,
    count('failed') > 0 && `${count('failed')} failed`,
    count('no-access') > 0 && `${count('no-access')} with no access`,
    ciFailed && 'reading GitHub failed',
  ];
  const lines = [
    ...examinations.flatMap(linesOf),
    ...(ci ? ciLines(ci) : []),
    `${summary.filter(Boolean).join('; ')}.`,
  ];
  for (const warning of needs.warnings.all) if (warning !== faultNotice(needs.ci.status)) log.warn(warning);
  // Names and messages come from outside, and must not steer the terminal.
  process.stdout.write(lines.map((line) => `${line.replace(/\p{Cc}/gu, ' ')}\n`).join(''));
  return count('failed') > 0 || count('readable') === 0 || ciFailed ? 1 : 0;
}

function linesOf({ cluster, checks, liveState, doubts }: Examination): string[] {
  const steps = checks
    .filter(({ step, outcome }) => outcome !== 'skipped' || step === 'context')
    .map((check) => ({ ...check, label: STEP_LABELS[check.step] }));
  const lines = [...steps, ...(liveState ? [{ ...liveState, label: 'Live state' }] : [])].flatMap(
    ({ label, outcome, detail, fix }) => [
      `  ${SIGNS[outcome]} ${label.padEnd(LABEL_WIDTH)}  ${detail}`,
      ...(fix ? [`    → ${fix}`] : []),
    ],
  );
  return [cluster, ...lines, ...doubts.map((doubt) => `  ! ${doubt}`), ''];
}

function ciLines({ title, checks }: CiExamination): string[] {
  const lines = checks.flatMap(({ outcome, detail, fix }) => [
    `  ${SIGNS[outcome]} ${detail}`,
    ...(fix ? [`    → ${fix}`] : []),
  ]);
  return [title, ...lines, ''];
}

export function doctorFeature(needs: DoctorNeeds): Feature & { examine(): Promise<number> } {
  return { examine: () => printExamination(needs) };
}
