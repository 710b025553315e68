export { type Columns, timeCell } from '@/lib/core/document/sheet';
