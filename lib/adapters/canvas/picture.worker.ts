export { paint as default } from './paint';
