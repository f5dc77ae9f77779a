import {
  isJSONRPCNotification,
  isJSONRPCRequest,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  UnsupportedProtocolVersionError,
  type CallToolResult,
  type JSONRPCRequest,
  type ToolAnnotations,
} from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { packageVersion } from '../files/package.js';
import { InputError } from '../model/input-error.js';
import { CHAPTER_PROMPT } from './chapter-prompt.js';
import type { Tool } from './tool.js';

const REVISION = '2026-07-28';

/** The SDK checks the version of the first request alone, and ignores a cursor. */
function refusalOf({ method, params }: JSONRPCRequest): ProtocolError | undefined {
  const requested = params?._meta?.['io.modelcontextprotocol/protocolVersion'];
  if (typeof requested === 'string' && requested !== REVISION && method !== 'initialize')
    return new UnsupportedProtocolVersionError({ supported: [REVISION], requested });
  if ((method === 'tools/list' || method === 'prompts/list') && params?.cursor !== undefined)
    return new ProtocolError(ProtocolErrorCode.InvalidParams, 'The list fits on one page, so no cursor is valid.');
  return undefined;
}

/** Stdio, with the faults fixed that the probe finds in the SDK's handling of it. */
export class StrictTransport extends StdioServerTransport {
  override start(): Promise<void> {
    const deliver = this.onmessage;
    let onlyDiscovered = true;
    this.onmessage = (message): void => {
      if (isJSONRPCRequest(message)) {
        const refusal = refusalOf(message);
        if (refusal) {
          const error = { code: refusal.code, message: refusal.message, data: refusal.data };
          this.send({ jsonrpc: '2.0', id: message.id, error }).catch((failure: Error) => this.onerror?.(failure));
          return;
        }
        onlyDiscovered &&= message.method === 'server/discover';
      }
      // The SDK would take it for the opening of the older revision.
      if (onlyDiscovered && isJSONRPCNotification(message)) return;
      deliver?.(message);
    };
    return super.start();
  }
}

const INSTRUCTIONS =
  'These tools keep the mapping from the normative sentences of a specification to the tests that check them. ' +
  'Work a page at a time, as the prompt map_chapter does: suggest gives its sentences with the source of likely tests, read_tests gives more, and map takes all entries at once. ' +
  'Cite only a test that you have read, say partial where it checks a part, and never cite one that pins a deviation. A wrong "tested" is worse than none.';

const HINTS: Record<Tool['effect'], ToolAnnotations> = {
  reads: { readOnlyHint: true, openWorldHint: false },
  edits: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  runs: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
};

async function call(tool: Tool, folder: string, input: object): Promise<CallToolResult> {
  try {
    const text = JSON.stringify(await tool.run(folder, input));
    return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) as Record<string, unknown> };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const place = [error.file, error.line].filter(Boolean).join(':');
    return {
      content: [{ type: 'text', text: `${place && `${place}: `}${error.message} ${error.remedy}` }],
      isError: true,
    };
  }
}

export function createServer(folder: string, tools: Tool[]): McpServer {
  const server = new McpServer({ name: 'spec-matrix', version: packageVersion() }, { instructions: INSTRUCTIONS });
  // Agents send calls in parallel, and two edits of one file must not cross.
  let last: Promise<unknown> = Promise.resolve();
  for (const tool of tools) {
    const { name, title, description, effect } = tool;
    const [inputSchema, outputSchema] = [toStandardJsonSchema(tool.input), toStandardJsonSchema(tool.output)];
    server.registerTool(
      name,
      { title, description, inputSchema, outputSchema, annotations: HINTS[effect] },
      (input) => {
        const result = last.then(() => call(tool, folder, input));
        last = result.catch(() => undefined);
        return result;
      },
    );
  }
  const { name, title, description, input } = CHAPTER_PROMPT;
  server.registerPrompt(name, { title, description, argsSchema: toStandardJsonSchema(input) }, (chapter) => ({
    messages: [{ role: 'user', content: { type: 'text', text: CHAPTER_PROMPT.text(chapter) } }],
  }));
  return server;
}
