/** Keys of the `dashboard` section, as zod schemas. */
export const repoSettings = {};
