import { jsonRoute } from '@/lib/core/api/route';
import type { Feature } from '@/lib/core/feature/feature';
import {
  acknowledge,
  acknowledgedSchema,
  type AcknowledgeNeeds,
  acknowledgeQuery,
  catchUp,
  problemQuery,
  undo,
} from './api';

const CATCH_UP_MS = 1000;

const path = '/api/v1/clusters/{id}/acknowledgements/{subject}';
const body = { name: 'Acknowledged', schema: acknowledgedSchema };

/** The gate has already refused a request from another site. */
export function acknowledgeFeature(needs: AcknowledgeNeeds): Feature {
  const timer = setInterval(() => {
    try {
      catchUp(needs);
    } catch {
      // An archive that can't be read has a warning of its own.
    }
  }, CATCH_UP_MS).unref();
  return {
    close: () => clearInterval(timer),
    routes: [
      jsonRoute({
        ...{ id: 'acknowledge', path, method: 'POST', body },
        summary: 'Acknowledge an open failure, a stale deploy or a finding, in the archive',
        parameters: acknowledgeQuery,
        upload: 'The note, which may be empty.',
        answer: (params, request) => acknowledge(needs, params, request),
      }),
      jsonRoute({
        ...{ id: 'undoAcknowledgement', path, method: 'DELETE', body },
        summary: 'Undo that',
        parameters: problemQuery,
        answer: (params) => undo(needs, params),
      }),
      // A view is the same for everyone, so the form asks here whether it needs a name.
      { path: '/api/viewer', answer: (_, { viewer }) => ({ name: viewer?.name ?? null }) },
    ],
  };
}
