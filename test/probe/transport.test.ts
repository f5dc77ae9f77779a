import { TRANSPORT_CHECKS } from '../../src/mcp/probe/checks/transport/index.js';
import { eachFailsItsFault } from './servers.js';

await eachFailsItsFault('transport', TRANSPORT_CHECKS);
