export { unseenOf } from '@/lib/core/display/unseen';
