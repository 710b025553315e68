import { jsonRoute, viewRoute } from '@/lib/core/api/route';
import type { Feature, FleetNeeds } from '@/lib/core/feature/feature';
import { commitAnswer, commitName, commitQuery, commitSchema } from './api';

export function commitFeature(needs: FleetNeeds): Feature {
  return {
    routes: [
      viewRoute('commit-name', (params) => ({ name: commitName(needs, params) })),
      jsonRoute({
        id: 'getCommit',
        path: '/api/v1/commits/{commit}',
        summary: 'Where a commit or pull request has got to',
        parameters: commitQuery,
        body: { name: 'CommitReach', schema: commitSchema },
        answer: (params) => commitAnswer(needs, params),
      }),
    ],
  };
}
