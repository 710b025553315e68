import { handlersByUrl } from '@/app/route-handlers';

// The data of every page, which the browser asks for again after each change.
export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = handlersByUrl();
