import { text, textResult } from './content.js';

/** Whether the extra tool and prompt are listed. It outlives a server, which over HTTP serves one request. */
const listed = { tool: false, prompt: false };

/** Tools that add or remove an entry of a list, and so notify its subscribers. */
export function addListChanges(server, notifier) {
  const description = 'Comes and goes.';
  const tool = server.registerTool('extra_tool', { description }, () => textResult('Here.'));
  const prompt = server.registerPrompt('extra_prompt', { description }, () => ({
    messages: [{ role: 'user', content: text('Say more.') }],
  }));

  function addSwitch(kind, entry, announce) {
    entry.update({ enabled: listed[kind] });
    server.registerTool(`test_trigger_${kind}_change`, { description: `Adds or removes extra_${kind}.` }, () => {
      listed[kind] = !listed[kind];
      entry.update({ enabled: listed[kind] });
      announce();
      return textResult(listed[kind] ? 'Added.' : 'Removed.');
    });
  }

  addSwitch('tool', tool, () => notifier?.toolsChanged());
  addSwitch('prompt', prompt, () => notifier?.promptsChanged());
}
