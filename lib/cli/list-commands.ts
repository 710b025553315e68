import { readOnce } from './read-once';

// The build keeps this list, so that the command line can parse its flags without loading the pages.
const list = await readOnce({ demo: true, demoSize: 1 }, ({ commands }) => Promise.resolve(commands.describe()));
process.stdout.write(JSON.stringify(list));
