// This build of Vue compiles templates in the page, so the bundler needs no plugin.
import { createApp, ref, shallowRef } from "vue/dist/vue.esm-bundler.js";
import { Conversation } from "../plain/conversation.js";
import "../plain/plain.css";

createApp({
  setup() {
    const draft = ref("");
    const chat = new Conversation((next) => {
      view.value = next;
    });
    const view = shallowRef(chat.view);
    const send = () => {
      if (chat.send(draft.value)) draft.value = "";
    };
    return { chat, view, draft, send };
  },
  template: `
    <h1>Vue chat</h1>
    <div v-for="message in view.messages" :key="message.id" :class="message.role">
      <p v-if="message.text">{{ message.text }}</p>
      <div v-for="card in message.cards" :key="card.id" :class="['card', card.phase]">
        <strong>{{ card.name }}</strong>
        <div>{{ card.label }}</div>
      </div>
    </div>
    <fieldset v-for="prompt in view.prompts" :key="prompt.id" class="prompt" :disabled="prompt.answered">
      <p>{{ prompt.question }}</p>
      <button type="button" @click="chat.answer(prompt.id, true)">Approve</button>
      <button type="button" @click="chat.answer(prompt.id, false)">Reject</button>
    </fieldset>
    <progress v-if="view.running" aria-label="Answering"></progress>
    <p v-if="view.failure" role="alert">Something went wrong. {{ view.failure }}</p>
    <p v-if="view.stopped" role="status">You stopped the answer.</p>
    <form @submit.prevent="send">
      <input v-model="draft" aria-label="Message">
      <button :disabled="view.running">Send</button>
      <button v-if="view.running" type="button" @click="chat.stop()">Stop</button>
    </form>`,
}).mount("#root");
