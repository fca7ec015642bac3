import { cliMain } from '../src/cli/main.js';

void cliMain(process.argv.slice(2));
