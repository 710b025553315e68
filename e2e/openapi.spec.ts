import { expect, test } from '@playwright/test';
import { FROZEN_DEMO, sharedProduct } from './harness/product';

test('each GET in the served OpenAPI document answers with the media type that it names @slow', async () => {
  const { url } = await sharedProduct(FROZEN_DEMO);
  const json = async (path: string) => (await fetch(`${url}/api/v1/${path}`)).json();
  const [{ paths }, { failures, clusters }] = await Promise.all([json('openapi.json'), json('fleet')]);
  const [{ runId: id, cluster, step: module, commit }] = failures;
  const examples = {
    q: 'arc',
    id,
    name: module,
    cluster,
    module,
    commit,
    command: 'status',
    from: cluster,
    to: clusters[0].id,
  };
  const operations = Object.keys(paths).filter((path) => paths[path].get);
  expect(operations).toContain('/api/v1/export/matrix.png');
  for (const path of operations) {
    const { parameters, responses } = paths[path].get;
    const required = parameters.filter((parameter) => parameter.required && parameter.in === 'query');
    const query = new URLSearchParams(required.map(({ name }) => [name, examples[name]]));
    const filled = path
      .replace('clusters/{id}', 'clusters/{cluster}')
      .replace(/\{(\w+)\}/g, (_, name) => examples[name]);
    const response = await fetch(`${url}${filled}?${query}`);
    await response.body.cancel();
    const type = response.headers.get('content-type').split(';')[0];
    expect([response.status, type], path).toEqual([200, ...Object.keys(responses[200].content)]);
  }
});
