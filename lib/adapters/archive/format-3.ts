// The steps that take an archive from format 2, which 0.2.0 wrote, to format 3.
import { RETRACTED_JOBS_SCHEMA } from './corrections';
import type { Database } from './database';
import { repairFormat1Records } from './format-1-repairs';
import { SIGN_OUTS_SCHEMA } from './sign-outs';
import { removeStoredSecrets } from './stored-secrets';

/** SQL, or a function that rewrites rows. It runs inside the migration's one transaction, on a new archive too. */
export type MigrationStep = string | ((database: Database) => void);

export const TO_FORMAT_3: MigrationStep[] = [
  removeStoredSecrets,
  repairFormat1Records,
  SIGN_OUTS_SCHEMA,
  RETRACTED_JOBS_SCHEMA,
];
