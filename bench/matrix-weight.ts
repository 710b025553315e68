import { type Figure, rounded } from './measure';
import type { Stage } from './stage';

export async function benchWeight(stage: Stage): Promise<Figure[]> {
  const { url } = await stage.serve('weight', ['--demo']);
  const page = await stage.page();
  const scripts: Promise<{ size: number; hasCharts: boolean }>[] = [];
  page.on('requestfinished', (request) => {
    if (request.resourceType() !== 'script') return;
    const text = request.response().then((response) => response.text());
    const weigh = async () => ({
      size: (await request.sizes()).responseBodySize,
      hasCharts: (await text).includes('recharts-wrapper'),
    });
    scripts.push(weigh());
  });
  await page.addInitScript(`window.shift = 0;
    new PerformanceObserver((list) => list.getEntries().forEach(({ value }) => (shift += value)))
      .observe({ type: 'layout-shift', buffered: true })`);
  await page.goto(url);
  // Long enough for fonts, whatever loads lazily, and a live update.
  await page.waitForTimeout(12_000);
  const shift = await page.evaluate<number>('shift');
  const loaded = await Promise.all(scripts);
  const kilobytes = loaded.reduce((sum, { size }) => sum + size, 0) / 1000;
  const hasCharts = loaded.some((script) => script.hasCharts);
  return [
    {
      work: 'The matrix page: compressed JavaScript',
      measured: `${rounded(kilobytes)} kB, ${hasCharts ? 'with' : 'no'} chart code`,
      target: 'under 200 kB, no chart code',
      met: loaded.length > 0 && kilobytes < 200 && !hasCharts,
    },
    { work: 'The matrix page: layout shift', measured: shift.toFixed(3), target: 'none', met: shift < 0.0005 },
  ];
}
