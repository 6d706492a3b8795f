import { CopilotKitProvider } from "@copilotkit/react-core/v2";
import { mount } from "../shared/mount.jsx";
import { settings } from "../shared/settings.js";
import { ProfileForm } from "./ProfileForm.jsx";
import { loadObserver } from "./reporting.js";
import "./form.css";

await loadObserver();
mount(
  <CopilotKitProvider
    runtimeUrl={settings.runtimeUrl}
    useSingleEndpoint={settings.useSingleEndpoint}
    enableInspector={false}
  >
    <ProfileForm />
  </CopilotKitProvider>,
);
