// Older editors start every control on "randomize", which would break Cast's quotas.
import { app } from "../../scripts/app.js";

app.registerExtension({
  name: "evenhand.cast",
  nodeCreated(node) {
    if (node.comfyClass !== "EvenhandCast") return;
    const control = node.widgets.find((widget) => widget.name === "run")?.linkedWidgets?.[0];
    if (control) control.value = "increment";
  },
});
