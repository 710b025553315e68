import { jsonRoute } from '@/lib/core/api/route';
import type { Feature, Site } from '@/lib/core/feature/feature';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { changesAnswer, changesSchema } from './api';
import { changesExport } from './export';
import { changesQuery } from './period';
import { type ChangesData, changesView } from './view';

export function changesFeature(needs: FleetNeeds & { site: Site }): Feature<{ changes: ChangesData }> {
  return {
    views: { changes: (params) => changesView(needs, params) },
    routes: [
      jsonRoute({
        id: 'getChanges',
        path: '/api/v1/changes',
        summary: 'What changed before a moment, or between two',
        parameters: changesQuery,
        body: { name: 'Changes', schema: changesSchema },
        answer: (params) => changesAnswer(needs, params),
      }),
    ],
    exports: [changesExport(needs)],
  };
}
