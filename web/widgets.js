// Labels text boxes, offers starting mixes, and folds away settings that are at their defaults.
import { app } from "../../scripts/app.js";
import { isOurs } from "./journey.js";

const OWN = "your own";
const CHART_HEIGHT = 300;

function addLabel(widget) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="18"><text x="3" y="13" fill="#8ab4bd" font-family="sans-serif" font-size="13" font-weight="bold">${widget.name}</text></svg>`;
  Object.assign(widget.element.style, {
    backgroundImage: `url("data:image/svg+xml,${encodeURIComponent(svg)}")`,
    backgroundRepeat: "no-repeat",
    backgroundAttachment: "local",
    paddingTop: "18px",
    fontSize: "15px",
  });
  widget.element.placeholder = "";
}

function addStarters(node, starters) {
  const mix = node.widgets.find((widget) => widget.name === "mix");
  // The typed mix is kept with the workflow, so that it outlives an undo or a change of tab.
  const choose = (name) => {
    if (!Object.values(starters).includes(mix.value)) node.properties.own_mix = mix.value;
    mix.value = starters[name] ?? node.properties.own_mix ?? mix.value;
  };
  const values = [OWN, ...Object.keys(starters)];
  node.addWidget("combo", "start from", OWN, choose, { values, serialize: false }).serialize =
    false;
}

function addFold(node, widgets) {
  const defaults = new Map(widgets.map((widget) => [widget, widget.value]));
  let open = false;
  const isWired = (widget) =>
    node.inputs.some((i) => i.widget?.name === widget.name && i.link != null);
  const update = () => {
    for (const [widget, usual] of defaults) {
      widget.hidden = widget.options.hidden = !open && widget.value === usual && !isWired(widget);
    }
    button.label = open ? "fewer settings" : "more settings";
  };
  const toggle = () => {
    const before = node.computeSize()[1];
    open = !open;
    update();
    node.setSize([node.size[0], node.size[1] + node.computeSize()[1] - before]);
  };
  const button = node.addWidget("button", "fold", null, toggle, { serialize: false });
  button.serialize = false;
  const earlier = node.onConfigure;
  node.onConfigure = function (saved) {
    earlier?.apply(this, arguments);
    update();
  };
  update();
}

app.registerExtension({
  name: "evenhand.widgets",
  nodeCreated(node) {
    if (!isOurs(node)) return;
    const { required, optional } = node.constructor.nodeData.input;
    const optionsOf = (widget) => ({ ...required, ...optional })[widget.name]?.[1] ?? {};
    const widgets = [...(node.widgets ?? [])];
    const boxes = widgets.filter((widget) => optionsOf(widget).multiline && widget.element);
    boxes.forEach(addLabel);
    const starters = required?.mix?.[1]?.starters;
    if (starters) addStarters(node, starters);
    const folded = widgets.filter((widget) => optionsOf(widget).folded);
    if (folded.length) addFold(node, folded);
    // Once the other scripts have added their widgets, and before a saved size is read.
    const earlier = node.onAdded;
    node.onAdded = function () {
      earlier?.apply(this, arguments);
      const chart = node.comfyClass === "EvenhandReport" ? CHART_HEIGHT : 0;
      const room = chart + 50 * boxes.filter((widget) => !widget.hidden).length;
      if (!app.configuringGraph)
        node.setSize([Math.max(420, node.size[0]), node.computeSize()[1] + room]);
    };
  },
});
