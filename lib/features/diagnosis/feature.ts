import type { Archive } from '@/lib/adapters/archive/archive';
import { jsonRoute } from '@/lib/core/api/route';
import type { Run } from '@/lib/core/audit-log/run';
import type { RunContext, RunDiagnosis } from '@/lib/core/display/run-context';
import type { Page, PageContext } from '@/lib/core/document/page';
import type { Feature } from '@/lib/core/feature/feature';
import type { Diagnosis } from '@/lib/core/workloads/diagnosis';
import { healthOf } from './advised';
import { diagnosisBody, diagnosisQuery, diagnosisSchema, targetIn } from './api';
import { Diagnoser } from './diagnoser';
import { KeptDiagnoses } from './kept';
import { diagnosisOfRun } from './of-run';
import { healthPage } from './page';
import type { DiagnosisNeeds } from './targets';

interface DiagnosisFeature extends Feature {
  page: Page;
  ofRun: (runContext: RunContext, context: PageContext) => Promise<RunDiagnosis>;
  /** What was seen soon after a run failed. It asks no cluster. */
  keptFor: (run: Run) => Diagnosis | null;
}

export function diagnosisFeature({
  archive,
  serving,
  ...needs
}: DiagnosisNeeds & { archive: Archive | null; serving: boolean }): DiagnosisFeature {
  const diagnoser = new Diagnoser(needs, new KeptDiagnoses(archive?.database ?? null), serving);
  return {
    page: healthPage(needs, diagnoser),
    routes: [
      jsonRoute({
        id: 'diagnose',
        path: '/api/v1/diagnosis',
        summary: "Likely causes of a module's trouble, from the live cluster",
        parameters: diagnosisQuery,
        body: { name: 'Diagnosis', schema: diagnosisSchema },
        async answer(params) {
          const target = targetIn(needs, params);
          return diagnosisBody(healthOf(needs, await diagnoser.diagnose(target), target, needs.store.moment()), target);
        },
      }),
    ],
    ofRun: (runContext, context) => diagnosisOfRun(needs, diagnoser, runContext, context),
    keptFor: (run) => diagnoser.keptFor(run),
    close: () => diagnoser.close(),
  };
}
