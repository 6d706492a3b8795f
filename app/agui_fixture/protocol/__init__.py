"""What AG-UI, server-sent events and CopilotKit lay down."""
