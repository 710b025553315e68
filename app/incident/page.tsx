import { documentPage } from '@/app/live-page';
import { Matrix } from '@/components/matrix/matrix';

export default documentPage('incident', { parts: { matrix: Matrix } });
