import { z } from 'zod';
import type { Corrections } from '@/lib/adapters/archive/corrections';
import { log } from '@/lib/adapters/log/log';
import { readQuery, requireCluster } from '@/lib/core/api/query';
import { jsonRoute } from '@/lib/core/api/route';
import type { Block } from '@/lib/core/document/document';
import { notFound, RequestError } from '@/lib/core/errors/errors';
import type { Feature, FleetStore } from '@/lib/core/feature/feature';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { undoImport } from './undo-import';
import { correctionSections, namesOf } from './view';

export interface RetractionNeeds {
  store: FleetStore;
  corrections: Corrections | null;
  revisions: { catchUp(): void };
  settings: () => { allowImport: boolean };
}

interface RetractionFeature extends Feature {
  /** For the cluster's page. */
  sections: (known: KnownCluster, moment: FleetMoment) => Block[];
}

const undoQuery = z.object({
  id: z.string().describe('The cluster.'),
  import: z.string().describe("The import's `importId`."),
});

const undoSchema = z.object({
  cluster: z.string(),
  retraction: z.number().describe('What `deploy-audit restore` takes, to bring it back.'),
});

function undo(
  { store, corrections, revisions, settings }: RetractionNeeds,
  params: URLSearchParams,
): z.output<typeof undoSchema> {
  const query = readQuery(undoQuery, params);
  const known = requireCluster(store.moment(), query.id);
  const cluster = known.memory.spec.id;
  if (!settings().allowImport) {
    const message = 'Importing is turned off (dashboard.allowImport), and undoing with it. Use deploy-audit retract.';
    throw new RequestError(403, 'import-disabled', message);
  }
  for (const name of namesOf(known)) {
    const found = corrections?.importsOf(name).find(({ id, undone }) => String(id) === query.import && !undone);
    if (!corrections || !found) continue;
    const retraction = undoImport(corrections, name, found, store.now());
    revisions.catchUp();
    log.info({ cluster, import: found.id }, `Undid an import of ${cluster}`);
    return { cluster, retraction };
  }
  throw notFound(`${cluster} has no such import, or it has been undone already.`);
}

export function retractionFeature(needs: RetractionNeeds): RetractionFeature {
  const { corrections, settings } = needs;
  return {
    sections: (known, { past }) =>
      corrections ? correctionSections(corrections, known, past, settings().allowImport) : [],
    routes: [
      jsonRoute({
        id: 'undoImport',
        path: '/api/v1/clusters/{id}/imports/{import}',
        method: 'DELETE',
        summary: 'Undo an import. Its records stay in the archive, and count no longer',
        parameters: undoQuery,
        body: { name: 'UndoneImport', schema: undoSchema },
        answer: (params) => undo(needs, params),
      }),
    ],
  };
}
