import { log } from './log';

// Many tests cause trouble on purpose, and its log would bury their results.
log.level = 'silent';
