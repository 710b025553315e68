import { z } from 'zod';
import { parseDuration } from './time';

const error = 'write a length of time with its unit, such as 90s, 45m, 1h30m or 2d';

/** A setting that is written `1h30m`, and read as seconds. */
export const duration = z
  .string({ error })
  .transform((text) => parseDuration(text.toLowerCase()) ?? 0)
  .refine((seconds) => seconds > 0, { error });
