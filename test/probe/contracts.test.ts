import { CONTRACT_CHECKS } from '../../src/mcp/probe/checks/contracts/index.js';
import { eachFailsItsFault } from './servers.js';

await eachFailsItsFault('contracts', CONTRACT_CHECKS);
