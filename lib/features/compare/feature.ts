import { jsonRoute } from '@/lib/core/api/route';
import type { Feature } from '@/lib/core/feature/feature';
import { compareAnswer, compareQuery, compareSchema } from './api';
import type { CompareNeeds } from './compare-clusters';

export function compareFeature(needs: CompareNeeds): Feature {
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
  };
}
