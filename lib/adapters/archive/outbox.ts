export const OUTBOX_SCHEMA = '';
