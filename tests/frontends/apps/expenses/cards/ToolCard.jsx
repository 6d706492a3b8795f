import { Card, Details, useBackendCall } from "./Card.jsx";

/** The card for any tool that has none of its own. */
export function ToolCard(props) {
  const { phase } = useBackendCall(props);
  return (
    <Card title={props.name.replaceAll("_", " ")} phase={phase}>
      <Details name={props.name} phase={phase} status={props.status} />
    </Card>
  );
}
