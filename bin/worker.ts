import { loadBundle } from '../src/base/bundles.js';

loadBundle('thread.js');
