export { Outages } from '@/lib/core/workloads/outages';
