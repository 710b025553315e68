import { z } from 'zod';
import { runsQuery } from '@/lib/core/api/query';
import { EXCEPTION_FILTERS } from '@/lib/core/exceptions/exception-kinds';

const COUNTS = ['deploys', 'recovery', 'lag', 'duration'] as const;

const oneOf = <const Names extends readonly [string, ...string[]]>(
  names: Names,
): z.ZodOptional<z.ZodEnum<z.core.util.ToEnum<Names[number]>>> =>
  z.enum(names, `is none of ${names.join(', ')}`).optional();

const own = {
  exception: oneOf(EXCEPTION_FILTERS).describe('Only the prod deploys that left the usual path in this way.'),
  counted: oneOf(COUNTS).describe('Only the runs that this figure of the insights counts between `from` and `to`.'),
};

export const timelineQuery = runsQuery.extend(own);

export type TimelineQuery = z.output<typeof timelineQuery>;
