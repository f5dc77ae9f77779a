import { setTimeout as sleep } from 'node:timers/promises';
import { textResult } from './content.js';

/** Tools that send notifications while they run. */
export function addReportingTools(server) {
  server.registerTool('test_tool_with_progress', { description: 'Works in three steps.' }, async ({ mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    for (const progress of [0, 50, 100]) {
      if (progressToken !== undefined) {
        await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress, total: 100 } });
      }
      await sleep(200, undefined, { signal: mcpReq.signal });
    }
    return textResult('Done.');
  });

  server.registerTool('test_logging_tool', { description: 'Logs, if the request asks for it.' }, async ({ mcpReq }) => {
    await mcpReq.log('info', 'At work.');
    return textResult('Done.');
  });
}
