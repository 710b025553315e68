// The steps that take an archive from format 2, which 0.2.0 wrote, to format 3.
import type { Database } from './database';

/** SQL, or a function that rewrites rows. It runs inside the migration's one transaction, on a new archive too. */
export type MigrationStep = string | ((database: Database) => void);

export const TO_FORMAT_3: MigrationStep[] = [];
