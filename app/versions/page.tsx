import { documentPage } from '@/app/document-route';
import { ViewSwitch } from '@/components/matrix/view-switch';

export default documentPage('versions', { Switch: ViewSwitch });
