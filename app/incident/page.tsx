import { documentPage } from '@/app/document-route';
import { Matrix } from '@/components/matrix/matrix';

export default documentPage('incident', { parts: { matrix: Matrix } });
