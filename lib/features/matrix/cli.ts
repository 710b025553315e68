import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { log } from '@/lib/adapters/log/log';
import { requireBaseline } from '@/lib/core/api/query';
import { jsonText } from '@/lib/core/api/route';
import type { PageText } from '@/lib/core/document/page';
import { messageOf, UsageError } from '@/lib/core/errors/errors';
import { terminalText } from '@/lib/core/text/outside-text';
import { fleetBody, fleetSchema } from './api';
import { checkFailures } from './check';
import type { MatrixNeeds } from './view';

export interface StatusFlags {
  json?: boolean;
  check?: boolean;
  strict?: boolean;
  baseline?: string;
}

function checkBaseline({ store, repository }: MatrixNeeds, baseline: string | undefined): void {
  try {
    if (baseline) requireBaseline(store.moment(), repository, baseline);
  } catch (error) {
    throw new UsageError(`--baseline: ${messageOf(error)}`);
  }
}

export async function printStatus(needs: MatrixNeeds, textOf: PageText, flags: StatusFlags): Promise<number> {
  const { baseline, json, check, strict } = flags;
  const { store, repository, warnings } = needs;
  if (strict && !check) throw new UsageError('--strict widens --check. Give both.');
  const { failures, body } = await whenAnswered(repository, () => {
    checkBaseline(needs, baseline);
    const fleet = store.moment().fleet(baseline);
    const failures = check ? checkFailures(store.moment(), needs, strict) : [];
    return {
      failures,
      body: json && jsonText(fleetSchema, fleetBody(fleet, warnings.all)),
    };
  });
  const output = body || (await textOf('matrix', new URLSearchParams({ baseline: baseline ?? '', removed: '1' })));
  for (const warning of warnings.all) log.warn(warning);
  process.stdout.write(`${output}\n`);
  if (!failures.length) return 0;
  process.stderr.write(`${terminalText(['The check failed:', ...failures.map((cause) => `  ${cause}`)])}\n`);
  return 1;
}
