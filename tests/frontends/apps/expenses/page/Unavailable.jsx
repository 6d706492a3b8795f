import { Component } from "react";

/** CopilotKit throws while rendering if the runtime does not list the agent. Any other error passes through. */
export class Unavailable extends Component {
  state = { error: null };

  static getDerivedStateFromError(error) {
    return { error };
  }

  render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    if (!/Agent '.*' not found/.test(error.message)) throw error;
    return (
      <div className="notice error" role="alert">
        The assistant is not available. Reload the page to try again.
      </div>
    );
  }
}
