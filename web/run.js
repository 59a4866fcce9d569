// Older editors start every control on "randomize", which would break the deal's quotas.
import { app } from "../../scripts/app.js";

const DEALERS = ["EvenhandCast", "EvenhandPrompt", "EvenhandPromptText"];

app.registerExtension({
  name: "evenhand.cast",
  nodeCreated(node) {
    if (!DEALERS.includes(node.comfyClass)) return;
    const control = node.widgets.find((widget) => widget.name === "run")?.linkedWidgets?.[0];
    if (control) control.value = "increment";
  },
});
