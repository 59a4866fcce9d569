// The "more settings" button. Nodes 2.0 and the side panel fold away the inputs that are marked
// `advanced`, but the classic canvas shows them all. There, this button does the folding.
import { inputOptions, runAfter } from "./nodes.js";
import { translated } from "./texts.js";

export function addFold(node) {
  const widgets = (node.widgets ?? []).filter(({ name }) => inputOptions(node, name).advanced);
  if (!widgets.length) return;
  // Until a new node is added to the graph, a widget may hold the value of another node's namesake.
  const defaultOf = (widget) => inputOptions(node, widget.name).default ?? widget.value;
  const defaults = new Map(widgets.map((widget) => [widget, defaultOf(widget)]));
  let isOpen = false;

  const isWired = (widget) =>
    node.inputs.some((input) => input.widget?.name === widget.name && input.link != null);

  /** A setting that was changed or wired stays in view, since it explains the node's result. */
  const update = () => {
    for (const [widget, defaultValue] of defaults) {
      const isUntouched = widget.value === defaultValue && !isWired(widget);
      widget.options.advanced = isUntouched;
      widget.hidden = isUntouched && !isOpen;
    }
    button.label = translated(isOpen ? "fewer settings" : "more settings");
  };

  const toggle = () => {
    const heightBefore = node.computeSize()[1];
    isOpen = !isOpen;
    update();
    node.setSize([node.size[0], node.size[1] + node.computeSize()[1] - heightBefore]);
  };

  const button = node.addWidget("button", "fold", null, toggle, {
    serialize: false,
    canvasOnly: true,
  });
  button.serialize = false;
  node.showChangedSettings = update;
  runAfter(node, "onConfigure", update);
  update();
}
