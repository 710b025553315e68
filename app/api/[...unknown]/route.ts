import { handlersOf } from '@/app/route-handlers';

// Without this, Next would answer a script's mistyped path with a page.
export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = handlersOf('no such route');
