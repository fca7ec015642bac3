import { loadBundle } from '../src/base/bundles.js';

void (loadBundle('driver.js') as typeof import('../src/cli/main.js')).cliMain(process.argv.slice(2));
