import { expect, test } from 'vitest';
import { HOUR } from '@/lib/core/time/time';
import { START, step, testFleet } from '@/lib/features/alerts/fleet.fixture';

test.each([null, START + HOUR])('the fleet at %s is one value until something changes', (at) => {
  const fleet = testFleet();
  fleet.write([...step('monitoring', START), ...step('arc', START + 5 * HOUR)]);
  const { store } = fleet.dashboard;
  const moment = store.moment(at);
  expect(store.moment(at)).toBe(moment);
  store.changed();
  expect(store.moment(at)).not.toBe(moment);
});
