import { handlersOf } from '@/app/route-handlers';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = handlersOf('/api/v1/blame');
