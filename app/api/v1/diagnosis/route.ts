import { diagnosisAnswer } from '@/lib/server/diagnosis/answer';
import { jsonRoute } from '@/lib/server/json-route';

export const GET = jsonRoute(diagnosisAnswer);
