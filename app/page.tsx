import { Matrix } from '@/components/matrix/matrix';
import { ViewSwitch } from '@/components/matrix/view-switch';
import { documentPage } from './document-route';

export default documentPage('matrix', { parts: { matrix: Matrix }, Switch: ViewSwitch });
