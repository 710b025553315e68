import { documentPage } from '@/app/live-page';
import { ViewSwitch } from '@/components/matrix/view-switch';

export default documentPage('versions', { Switch: ViewSwitch }, { clusterByPart: true });
