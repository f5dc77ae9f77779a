import { UTILITY_CHECKS } from '../../src/mcp/probe/checks/utilities/index.js';
import { eachFailsItsFault } from './servers.js';

await eachFailsItsFault('utilities', UTILITY_CHECKS);
