import { log } from '@/lib/adapters/log/log';
import { jsonRoute, jsonText } from '@/lib/core/api/route';
import type { PageText } from '@/lib/core/document/page';
import type { Feature, Warnings } from '@/lib/core/feature/feature';
import { type PlanNeeds, planQuery, promotionQuery } from './answer';
import { planAnswer, planSchema, promotionAnswer, promotionSchema } from './api';

interface PlanFeature extends Feature {
  /** Prints the promotion. */
  print(cluster: string | undefined, flags: { json?: boolean }): Promise<number>;
}

export function planFeature(needs: PlanNeeds & { warnings: Warnings; text: PageText }): PlanFeature {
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
    async print(cluster, { json }) {
      const params = new URLSearchParams(cluster ? { cluster } : {});
      const output = json
        ? jsonText(promotionSchema, await promotionAnswer(needs, params, Infinity))
        : await needs.text('promotion', params);
      for (const warning of needs.warnings.all) log.warn(warning);
      process.stdout.write(`${output}\n`);
      return 0;
    },
  };
}
