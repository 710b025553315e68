import { z } from 'zod';
import { fleetQuery, readQuery } from '@/lib/core/api/query';
import { viewRoute } from '@/lib/core/api/route';
import { knownNames, NAME_KINDS } from '@/lib/core/display/known-names';
import type { Feature } from '@/lib/core/feature/feature';
import type { ShellStatus } from '@/lib/core/pages/live';
import type { Seconds } from '@/lib/core/time/time';
import { missingView } from './missing-view';
import { changeStream, type ShellNeeds, shellStatus } from './stream';
import { stepsAround } from './time-steps';
import { timeView } from './time-view';

const MOST_OFFERED = 1000;
const namesQuery = z.object({ kind: z.enum(NAME_KINDS) });

export function shellFeature(needs: ShellNeeds): Feature & { status(): ShellStatus } {
  const { store } = needs;
  const atOf = (params: URLSearchParams): Seconds | undefined => readQuery(fleetQuery, params).at;
  return {
    status: () => shellStatus(needs),
    routes: [
      viewRoute('shell', (params) => shellStatus(needs, atOf(params))),
      viewRoute('missing', (params) => ({ version: store.version, data: missingView(store, params) })),
      viewRoute('names', (params) =>
        knownNames(store.moment(), readQuery(namesQuery, params).kind).sort().slice(0, MOST_OFFERED),
      ),
      viewRoute('time', (params) => timeView(store, params)),
      viewRoute('steps', (params) => stepsAround(store.moment(), Math.min(atOf(params) ?? Infinity, store.now()))),
      {
        path: '/api/v1/stream',
        operation: {
          id: 'stream',
          summary: 'Server-sent events: a message whenever something changed',
          body: 'text/event-stream',
        },
        answer: (_, { signal }) => changeStream(needs, signal),
      },
    ],
  };
}
