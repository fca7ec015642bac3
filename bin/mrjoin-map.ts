import { mapperMain } from '../src/streaming/map/mapper.js';

void mapperMain(process.argv.slice(2));
