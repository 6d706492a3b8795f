// assistant-ui's primitives, in the arrangement and with the class names of its Thread template.
import {
  ActionBarPrimitive,
  AuiIf,
  ComposerPrimitive,
  ErrorPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
} from "@assistant-ui/react";
import { Interrupts } from "./Interrupts.jsx";
import { ToolFallback } from "./ToolFallback.jsx";

const Reasoning = ({ text }) => <p className="aui-reasoning-root">{text}</p>;
const PARTS = { Reasoning, tools: { Fallback: ToolFallback } };

function UserMessage() {
  return (
    <MessagePrimitive.Root className="aui-user-message-root" data-role="user">
      <div className="aui-user-message-content">
        <MessagePrimitive.Parts />
      </div>
    </MessagePrimitive.Root>
  );
}

function AssistantMessage() {
  return (
    <MessagePrimitive.Root className="aui-assistant-message-root" data-role="assistant">
      <div className="aui-assistant-message-content">
        <MessagePrimitive.Parts components={PARTS} />
        <MessagePrimitive.Error>
          <ErrorPrimitive.Root className="aui-message-error-root">
            <ErrorPrimitive.Message className="aui-message-error-message" />
          </ErrorPrimitive.Root>
        </MessagePrimitive.Error>
      </div>
      <ActionBarPrimitive.Root className="aui-assistant-action-bar-root" hideWhenRunning autohide="not-last">
        <ActionBarPrimitive.Copy>Copy</ActionBarPrimitive.Copy>
        <ActionBarPrimitive.Reload>Refresh</ActionBarPrimitive.Reload>
      </ActionBarPrimitive.Root>
    </MessagePrimitive.Root>
  );
}

function Composer() {
  return (
    <ComposerPrimitive.Root className="aui-composer-root">
      <ComposerPrimitive.Input className="aui-composer-input" aria-label="Message input" rows={1} />
      <AuiIf condition={({ thread }) => !thread.isRunning}>
        <ComposerPrimitive.Send className="aui-composer-send" aria-label="Send message">
          Send
        </ComposerPrimitive.Send>
      </AuiIf>
      <AuiIf condition={({ thread }) => thread.isRunning}>
        <ComposerPrimitive.Cancel className="aui-composer-cancel" aria-label="Stop generating">
          Stop
        </ComposerPrimitive.Cancel>
      </AuiIf>
    </ComposerPrimitive.Root>
  );
}

export function Thread() {
  return (
    <ThreadPrimitive.Root className="aui-root aui-thread-root">
      <ThreadPrimitive.Viewport className="aui-thread-viewport">
        <ThreadPrimitive.Messages>
          {({ message }) => (message.role === "user" ? <UserMessage /> : <AssistantMessage />)}
        </ThreadPrimitive.Messages>
        <Interrupts />
        <ThreadPrimitive.ViewportFooter className="aui-thread-viewport-footer">
          <Composer />
        </ThreadPrimitive.ViewportFooter>
      </ThreadPrimitive.Viewport>
    </ThreadPrimitive.Root>
  );
}
