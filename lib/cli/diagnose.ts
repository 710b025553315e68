import type { Cause, Diagnosis, Command, Tally } from '@/lib/domain/diagnosis/diagnosis';
import { standingCommands } from '@/lib/domain/diagnosis/commands';
import { formatUtc } from '@/lib/domain/time';
import { UsageError } from '@/lib/domain/usage-error';
import { listed } from '@/lib/domain/words';
import { diagnosisBody } from '@/lib/server/diagnosis/answer';
import { targetFor } from '@/lib/server/diagnosis/targets';
import type { SourceFlags } from '@/lib/server/flags';
import { openDashboard } from '@/lib/server/open-dashboard';
import { isRequestError } from '@/lib/server/request-error';

function causeLines({ kind, object, namespace, summary, evidence, message, advice }: Cause, index: number): string[] {
  const details = [
    `${kind}, ${object}${namespace ? ` in ${namespace}` : ''}`,
    ...evidence,
    message && `> ${message}`,
    advice,
  ];
  return [`${index + 1}. ${summary}`, ...details.flatMap((line) => (line ? `   ${line}` : []))];
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
}

function report(diagnosis: Diagnosis, commands: Command[]): string[] {
  const { cluster, module, takenAt, headline, advice, causes, checked } = diagnosis;
  const tallies = (all: Tally[]): string[] => all.map(({ what, count }) => `${count} x ${what}`);
  return [
    `${module} on ${cluster}${takenAt === null ? '' : `, seen at ${formatUtc(takenAt)}`}`,
    ...(diagnosis.verdict === 'broken' ? [] : [headline]),
    ...(advice ? [advice] : []),
    ...section('Causes, likeliest first', causes.flatMap(causeLines)),
    ...section('Under way', diagnosis.underWay),
    ...section('Other warnings', tallies(diagnosis.warnings)),
    ...section(
      'Other modules in the same namespaces',
      diagnosis.nearby.map(({ summary }) => summary),
    ),
    ...section('Noise', tallies(diagnosis.noise)),
    ...section('Checked', checked.length > 0 ? [listed(checked), ...diagnosis.inventory] : []),
    ...section('Not checked', diagnosis.notChecked),
    ...section(
      'Next commands, all read-only',
      commands.flatMap(({ purpose, line }) => [`# ${purpose}`, line]),
    ),
  ];
}

export async function diagnose(
  cluster: string,
  module: string,
  flags: SourceFlags & { json?: boolean; helm?: boolean },
): Promise<number> {
  const dashboard = await openDashboard(flags, { serving: false });
  try {
    const target = targetFor(dashboard, cluster, module);
    const diagnosis = await dashboard.diagnoser.diagnose(target, { helm: flags.helm || undefined });
    const lines = flags.json
      ? [JSON.stringify(diagnosisBody(diagnosis, target), null, 2)]
      : report(diagnosis, [...diagnosis.commands, ...standingCommands(target)]).map((line) =>
          line.replace(/\p{Cc}/gu, '\uFFFD'),
        );
    process.stdout.write(`${lines.join('\n')}\n`);
    return 0;
  } catch (error) {
    throw isRequestError(error) ? new UsageError(error.message) : error;
  } finally {
    await dashboard.close();
  }
}
