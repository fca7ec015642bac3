import { launch } from '../src/cli/launch.js';

void launch(process.argv.slice(2));
