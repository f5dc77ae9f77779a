import { ADVICE_CHECKS } from '../../src/mcp/probe/checks/advice/index.js';
import { eachFailsItsFault } from './servers.js';

await eachFailsItsFault('advice', ADVICE_CHECKS);
