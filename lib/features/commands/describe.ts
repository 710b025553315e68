import { z } from 'zod';
import type { Route } from '@/lib/core/api/route';
import type { CommandDescription, Parameter } from '@/lib/core/document/command';
import { USUAL_FILTERS } from '@/lib/core/document/filters';
import type { Page } from '@/lib/core/document/page';

export const commandName = ({ name, command }: Page): string => command?.name ?? name;

export const flagName = ({ command }: Page, parameter: string): string => command?.renamed?.[parameter] ?? parameter;

export function jsonRouteOf({ path, command }: Page, routes: Route[]): Route | undefined {
  return routes.find((route) => !route.method && route.path === (command?.json ?? `/api/v1${path}`));
}

/** The page's own names of the parameters that its command takes. */
export function parametersOf({ query, command }: Page): Record<string, z.ZodType> {
  const all = Object.entries<z.ZodType>({ ...query.shape, ...command?.flags?.shape });
  return Object.fromEntries(all.filter(([name]) => !command?.fixed?.[name]));
}

export function isTime({ filters }: Page, name: string): boolean {
  return name === 'at' || (filters?.[name]?.control ?? USUAL_FILTERS[name]?.control) === 'time';
}

export function describeCommand(page: Page, routes: Route[]): CommandDescription {
  const schemas = parametersOf(page);
  const required = Object.entries(schemas).filter(([, schema]) => !schema.safeParse(undefined).success);
  const positions = page.command?.arguments ?? required.map(([name]) => `<${name}>`);
  const placeOf = (name: string): number => positions.findIndex((one) => one.slice(1, -1) === name);
  const parameters = Object.entries(schemas)
    .sort(([a], [b]) => (placeOf(a) + 1 || Infinity) - (placeOf(b) + 1 || Infinity) || 0)
    .map(([name, schema]): Parameter => {
      const { description, enum: choices } = z.toJSONSchema(schema, { io: 'input' });
      const position = positions[placeOf(name)];
      return {
        name: flagName(page, name),
        about: description ?? null,
        position: position ? (position.startsWith('<') ? 'required' : 'optional') : null,
        isSwitch: schema.safeParse(undefined).data === false,
        choices: choices?.map(String) ?? null,
      };
    });
  return { name: commandName(page), summary: page.summary, route: jsonRouteOf(page, routes)?.path ?? null, parameters };
}
