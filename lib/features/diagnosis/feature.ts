import type { Archive } from '@/lib/adapters/archive/archive';
import { jsonRoute, jsonText } from '@/lib/core/api/route';
import type { Run } from '@/lib/core/audit-log/run';
import type { RunDiagnosis, RunScene } from '@/lib/core/display/run-scene';
import type { Page, PageContext } from '@/lib/core/document/page';
import { onPaper } from '@/lib/core/document/paper';
import { terminalOf } from '@/lib/core/document/terminal';
import type { Feature, Site } from '@/lib/core/feature/feature';
import type { Diagnosis } from '@/lib/core/workloads/diagnosis';
import type { Target } from '@/lib/core/workloads/target';
import { type Health, healthOf } from './advised';
import { diagnosisBody, diagnosisQuery, diagnosisSchema, targetIn } from './api';
import { Diagnoser } from './diagnoser';
import { KeptDiagnoses } from './kept';
import { diagnosisOfRun } from './of-run';
import { healthDocument, healthPage } from './page';
import { type DiagnosisNeeds, targetFor } from './targets';

interface DiagnosisFeature extends Feature {
  page: Page;
  ofRun: (scene: RunScene, context: PageContext) => Promise<RunDiagnosis>;
  /** What was seen soon after a run failed. It asks no cluster. */
  keptFor: (run: Run) => Diagnosis | null;
  print(cluster: string, module: string, flags: { json?: boolean; helm?: boolean }): Promise<number>;
}

export function diagnosisFeature({
  archive,
  serving,
  site,
  ...needs
}: DiagnosisNeeds & { archive: Archive | null; serving: boolean; site: Site }): DiagnosisFeature {
  const diagnoser = new Diagnoser(needs, new KeptDiagnoses(archive?.database ?? null), serving);
  const look = async (target: Target, options?: { helm?: boolean }): Promise<Health> =>
    healthOf(needs, await diagnoser.diagnose(target, options), target, needs.store.moment());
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
          return diagnosisBody(await look(target), target);
        },
      }),
    ],
    ofRun: (scene, context) => diagnosisOfRun(needs, diagnoser, scene, context),
    keptFor: (run) => diagnoser.keptFor(run),
    async print(cluster, module, { json, helm }) {
      const target = targetFor(needs, cluster, module);
      const health = await look(target, { helm: helm || undefined });
      const { heading, lead, blocks } = healthDocument(target, health, false);
      const page = {
        heading,
        lead,
        blocks: await onPaper(blocks),
        notes: [],
        asOf: needs.store.now(),
        demo: site.demo,
      };
      process.stdout.write(`${json ? jsonText(diagnosisSchema, diagnosisBody(health, target)) : terminalOf(page)}\n`);
      return 0;
    },
    close: () => diagnoser.close(),
  };
}
