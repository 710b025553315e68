import { documentPage } from '@/app/live-page';

export default documentPage('plan');
