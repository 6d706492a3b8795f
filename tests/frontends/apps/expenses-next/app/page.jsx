import { App } from "../../expenses/App.jsx";

export default function Page() {
  return <App />;
}
