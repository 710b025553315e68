import { jsonRoute } from '@/lib/core/api/route';
import type { PageText } from '@/lib/core/document/page';
import type { Feature, Warnings } from '@/lib/core/feature/feature';
import { compareAnswer, compareQuery, compareSchema } from './api';
import { printComparison } from './cli';
import type { CompareNeeds } from './compare-clusters';

interface CompareFeature extends Feature {
  print(from: string, to: string, flags: { json?: boolean }): Promise<number>;
}

export function compareFeature(needs: CompareNeeds & { warnings: Warnings; text: PageText }): CompareFeature {
  return {
    routes: [
      jsonRoute({
        id: 'compare',
        path: '/api/v1/compare',
        summary: 'What one cluster or commit has that another lacks',
        parameters: compareQuery,
        body: { name: 'Comparison', schema: compareSchema },
        answer: (params) => compareAnswer(needs, params),
      }),
    ],
    print: (from, to, flags) => printComparison(needs, from, to, flags),
  };
}
