import { Matrix } from '@/components/matrix/matrix';
import { ViewSwitch } from '@/components/matrix/view-switch';
import { documentPage } from './live-page';

export default documentPage('matrix', { parts: { matrix: Matrix }, Switch: ViewSwitch }, { clusterByPart: true });
