import { exportRoute } from '@/lib/server/export/answers';

export const GET = exportRoute;
