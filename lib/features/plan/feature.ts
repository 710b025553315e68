import { jsonRoute } from '@/lib/core/api/route';
import type { Feature } from '@/lib/core/feature/feature';
import { type PlanNeeds, planQuery, promotionQuery } from './answer';
import { planAnswer, planSchema, promotionAnswer, promotionSchema } from './api';

export function planFeature(needs: PlanNeeds): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'getPromotion',
        path: '/api/v1/promotion',
        summary: 'What a deploy of main to prod would ship, what stands in its way, and its steps',
        parameters: promotionQuery,
        body: { name: 'Promotion', schema: promotionSchema },
        answer: (params) => promotionAnswer(needs, params),
      }),
      jsonRoute({
        id: 'getPlan',
        path: '/api/v1/plan',
        summary: 'What a deploy of any commit, or the undoing of a run, would do, and its steps',
        parameters: planQuery,
        body: { name: 'Plan', schema: planSchema },
        answer: (params) => planAnswer(needs, params),
      }),
    ],
  };
}
