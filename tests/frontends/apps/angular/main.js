// Angular's compiler runs in the page, and signals stand in for zone.js, so the bundler needs no plugin.
import "@angular/compiler";
import { Component, enableProdMode, signal } from "@angular/core";
import { bootstrapApplication } from "@angular/platform-browser";
import { Conversation } from "../plain/conversation.js";
import "../plain/plain.css";

class Chat {
  chat = new Conversation((next) => this.view.set(next));
  view = signal(this.chat.view);

  send(event, box) {
    event.preventDefault();
    if (this.chat.send(box.value)) box.value = "";
  }
}

Component({
  selector: "#root",
  template: `
    <h1>Angular chat</h1>
    @for (message of view().messages; track message.id) {
      <div [class]="message.role">
        @if (message.text) { <p>{{ message.text }}</p> }
        @for (card of message.cards; track card.id) {
          <div class="card" [class]="card.phase">
            <strong>{{ card.name }}</strong>
            <div>{{ card.label }}</div>
          </div>
        }
      </div>
    }
    @for (prompt of view().prompts; track prompt.id) {
      <fieldset class="prompt" [disabled]="prompt.answered">
        <p>{{ prompt.question }}</p>
        <button type="button" (click)="chat.answer(prompt.id, true)">Approve</button>
        <button type="button" (click)="chat.answer(prompt.id, false)">Reject</button>
      </fieldset>
    }
    @if (view().running) { <progress aria-label="Answering"></progress> }
    @if (view().failure) { <p role="alert">Something went wrong. {{ view().failure }}</p> }
    @if (view().stopped) { <p role="status">You stopped the answer.</p> }
    <form (submit)="send($event, box)">
      <input #box aria-label="Message">
      <button [disabled]="view().running">Send</button>
      @if (view().running) { <button type="button" (click)="chat.stop()">Stop</button> }
    </form>`,
})(Chat);

enableProdMode();
await bootstrapApplication(Chat);
