import { documentPage } from '@/app/document-route';

export default documentPage('blame');
