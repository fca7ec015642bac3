import { mapperMain } from '../src/tasks/map/mapper.js';

void mapperMain(process.argv.slice(2));
