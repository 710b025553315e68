import { handlersByUrl } from '@/app/route-handlers';

// Every page's picture, Markdown and CSV.
export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = handlersByUrl();
