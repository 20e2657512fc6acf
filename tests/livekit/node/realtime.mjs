// A realtime model that says the script's first step, and then answers.
import { randomUUID } from 'node:crypto';
import { streamOf, voice } from './agents.mjs';
import { lk } from './packages.mjs';
import { ANSWER } from './script.mjs';

export class ScriptedRealtime extends lk.llm.RealtimeModel {
  model = 'scripted';

  constructor(call) {
    super({ turnDetection: call.script.realtime === 'takes-turns', audioOutput: true });
    this.call = call;
  }

  session() {
    return new ScriptedRealtimeSession(this);
  }

  async close() {}
}

class ScriptedRealtimeSession extends lk.llm.RealtimeSession {
  chatCtx = lk.llm.ChatContext.empty();
  tools = new lk.llm.ToolContext([]);
  call = this.realtimeModel.call;
  steps = [...this.call.steps];

  async generateReply() {
    const step = this.steps.shift() ?? ANSWER;
    const message = {
      messageId: randomUUID(),
      textStream: streamOf([step.name]),
      audioStream: streamOf(voice(this.call, step)),
      modalities: Promise.resolve(['text', 'audio']),
    };
    return {
      messageStream: streamOf([message]),
      functionStream: streamOf([]),
      userInitiated: true,
    };
  }

  async commitAudio() {
    this.call.note('realtime', { did: 'commit' });
  }

  async clearAudio() {
    this.call.note('realtime', { did: 'clear' });
    if (this.call.script.realtime === 'cannot-clear') throw new Error('planted');
  }

  updateOptions() {}
  pushAudio() {}
  async interrupt() {}
  async truncate() {}
  async updateInstructions() {}
  async updateChatCtx() {}
  async updateTools() {}
}
