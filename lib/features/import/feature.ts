import { z } from 'zod';
import { type Block, section } from '@/lib/core/document/document';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { jsonRoute } from '@/lib/core/api/route';
import type { Feature } from '@/lib/core/feature/feature';
import { importUpload } from './importer';
import { type ImportNeeds, importOffer } from './offer';
import { importQuery, importSchema } from './schemas';

export function importSection(needs: ImportNeeds, known: KnownCluster, { past }: FleetMoment): Block[] {
  const data = past ? null : importOffer(needs, known.memory.spec.id);
  return data ? [section({ title: 'Import a dump', width: 'half' }, { kind: 'custom', name: 'import', data })] : [];
}

export function importFeature(needs: ImportNeeds): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'importDump',
        path: '/api/v1/clusters/{id}/import',
        method: 'POST',
        summary: "Add a dump to a cluster's history in the archive",
        parameters: importQuery.extend({ id: z.string().describe('The cluster.') }),
        upload: 'The output of `kubectl get cm -n osdc-system -o json`, or `-o yaml`.',
        body: { name: 'Import', schema: importSchema },
        // The gate has already refused a request from another site.
        answer: (params, { body }) => importUpload(needs, params, body),
      }),
    ],
  };
}
