import { fleetQuery } from '@/lib/core/api/query';
import { jsonRoute, viewRoute } from '@/lib/core/api/route';
import type { PageText } from '@/lib/core/document/page';
import type { Feature } from '@/lib/core/feature/feature';
import { fleetAnswer, fleetSchema } from './api';
import { cellDetailsView } from './cell-details-view';
import { printStatus, type StatusFlags } from './cli';
import type { MatrixNeeds } from './view';

interface MatrixFeature extends Feature {
  status(flags: StatusFlags): Promise<number>;
}

export function matrixFeature(needs: MatrixNeeds, textOf: PageText): MatrixFeature {
  return {
    routes: [
      viewRoute('cell', (params) => cellDetailsView(needs, params)),
      jsonRoute({
        id: 'getFleet',
        path: '/api/v1/fleet',
        summary: 'Every cell, and what needs attention',
        parameters: fleetQuery,
        body: { name: 'Fleet', schema: fleetSchema },
        answer: (params) => fleetAnswer(needs, params),
      }),
    ],
    status: (flags) => printStatus(needs, textOf, flags),
  };
}
