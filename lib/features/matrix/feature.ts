import { jsonRoute, viewRoute } from '@/lib/core/api/route';
import type { Feature } from '@/lib/core/feature/feature';
import { fleetAnswer, fleetSchema, narrowedFleetQuery } from './api';
import { cellDetailsView } from './cell-details-view';
import type { MatrixNeeds } from './view';

export function matrixFeature(needs: MatrixNeeds): Feature {
  return {
    routes: [
      viewRoute('cell', (params) => cellDetailsView(needs, params)),
      jsonRoute({
        id: 'getFleet',
        path: '/api/v1/fleet',
        summary: 'Every cell, and what needs attention',
        parameters: narrowedFleetQuery,
        body: { name: 'Fleet', schema: fleetSchema },
        answer: (params) => fleetAnswer(needs, params),
      }),
    ],
  };
}
