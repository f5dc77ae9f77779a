import { PROTOCOL_CHECKS } from '../../src/mcp/probe/checks/protocol/index.js';
import { eachFailsItsFault } from './servers.js';

await eachFailsItsFault('protocol', PROTOCOL_CHECKS);
