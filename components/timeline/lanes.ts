const LANE_HEIGHT = 26;
export const AXIS_HEIGHT = 26;

/** Known before the chart has loaded, so that nothing moves when it arrives. */
export function chartHeight(lanes: number): number {
  return lanes * LANE_HEIGHT + AXIS_HEIGHT;
}
