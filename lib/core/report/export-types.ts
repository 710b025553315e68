import type { z } from 'zod';
import type { Seconds } from '@/lib/core/time/time';
import type { Picture } from './picture';
import type { Block } from './report';
import type { Value } from '@/lib/core/document/sheet';
import type { Snapshot } from './snapshot';

export interface Sheet {
  asOf: Seconds;
  header: string[];
  /** Each is made only when the reader has taken the one before. */
  batches: AsyncIterator<Value[][]>;
}

/** A page that can be taken away, as /api/v1/export/<path>.png and .md, and with a sheet as .csv. */
export interface Exportable {
  /** `matrix`, `run` */
  name: string;
  path: string;
  parameters: z.ZodObject;
  take(params: URLSearchParams): Promise<{ snapshot: Snapshot; picture: () => Picture; report: () => Block[] }>;
  sheet?: { parameters: z.ZodObject; take(params: URLSearchParams): Sheet | Promise<Sheet> };
}
