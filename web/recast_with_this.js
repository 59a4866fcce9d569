// "Recast with this": puts Cut People before somebody's edit model, and Paste People after it.
import { app } from "../../scripts/app.js";
import { isScaler, socketsToUnwire, takersOf } from "./edit_pictures.js";
import { askForOnePlainEdit, fixedSizes, setShapes } from "./edit_settings.js";
import { connect, rootGraph } from "./flat_graph.js";
import { CUT_PEOPLE, isPaid, PASTE_PEOPLE, widgetNamed } from "./nodes.js";
import { bringIntoView, GAP, placeInNewColumn } from "./placing.js";
import { giveSampleMix, loadsSampleModel, sampleInstruction } from "./sample_models.js";
import { translated } from "./texts.js";

const CUT_SIZE = [420, 640];
const PASTE_SIZE = [340, 240];
const HELPER_HEIGHT = 45; // of a collapsed node, with the room under it
const FOLLOWS_INSTRUCTIONS = /Edit|Reference|Kontext|PixToPix/;
const DESCRIPTION = "a photo of {role}"; // for a model that only draws what its prompt describes

/** `edit` comes from `editAround`. All is looked up before the first wire changes. */
export function recastWithThis(graph, edit) {
  const sizes = fixedSizes(graph, edit);
  const bystanders = bystandersOf(graph, edit);
  const unwanted = edit.references.map((socket) => socketsToUnwire(graph, socket));
  // A reference that the workflow cannot do without is given the crop as well.
  const cropSockets = [...edit.pictureSockets, ...edit.references.filter((_, i) => !unwanted[i])];

  const cut = addNode(CUT_PEOPLE);
  const paste = addNode(PASTE_PEOPLE);
  setUpCut(cut, edit, sizes.side);
  place(cut, paste, edit);
  askForOnePlainEdit(edit);
  const helpers = new Helpers(cut);
  const { crops, masks } = setShapes(edit) ? helpers.squares(edit.masks.length > 0) : helpers;

  const picture = outputOf(edit.picture);
  wire(picture, cut, "images");
  for (const socket of bystanders) connect(...picture, socket, "image");
  for (const socket of cropSockets) connect(...crops, socket, "image");
  for (const socket of edit.masks) connect(...masks, socket, "mask");
  for (const box of edit.boxes) {
    connect(cut, "instructions", box, "prompt");
    if (box.widget) box.widget.value = ""; // or the old text would still be shown there, greyed
  }
  if (sizes.widths.length) {
    const measure = helpers.add("GetImageSize", "Size of the crop", crops);
    for (const socket of sizes.widths) connect(measure, "width", socket, "width");
    for (const socket of sizes.heights) connect(measure, "height", socket, "height");
  }
  wire([cut, "cuts"], paste, "cuts");
  wire(outputOf(edit.result), paste, "edited");
  for (const socket of edit.takers) connect(paste, "images", socket, "images");
  takeOutReferences(unwanted);
  bringIntoView(cut, paste);
}

function addNode(type, title) {
  const node = LiteGraph.createNode(type, title);
  rootGraph().add(node);
  return node;
}

// Here an output is a pair: its node, and its name or number.
const outputOf = ({ instance, output }) => [instance.node, output];

function wire([node, output], target, inputName) {
  node.connect(output, target, target.findInputSlot(inputName));
}

/** What takes the scaled picture but has no part in the edit, such as a before-and-after view. */
function bystandersOf(graph, { instances }) {
  const partOfEdit = instances.map((instance) => instance.topLevelNode);
  return instances
    .filter((instance) => !instance.parent && isScaler(instance))
    .flatMap((instance) => takersOf(graph, { instance, output: 0 }))
    .filter((socket) => socket.instance.isActive && !partOfEdit.includes(socket.instance.node));
}

function setUpCut(cut, { instances, masks, boxes }, side) {
  const set = (name, value) => (widgetNamed(cut, name).value = value);
  const isSample = loadsSampleModel(instances);
  const obeys = instances.some(({ node }) => isPaid(node) || FOLLOWS_INSTRUCTIONS.test(node.type));
  if (masks.length && !obeys) set("instruction", DESCRIPTION);
  if (isSample) {
    set("instruction", sampleInstruction(boxes[0].typedValue ?? ""));
    giveSampleMix(cut);
    set("finder", "scenes");
    set("size", 0);
  } else if (side < widgetNamed(cut, "size").value) {
    set("size", side); // the model may have been made for that area
  }
  cut.showChangedSettings();
  cut.setSize([CUT_SIZE[0], Math.max(CUT_SIZE[1], cut.computeSize()[1] + 2 * GAP)]);
}

function place(cut, paste, { pictureSockets, boxes, result }) {
  const editor = result.instance.node;
  paste.setSize(PASTE_SIZE);
  placeInNewColumn(paste, editor.pos[0] + editor.size[0], editor.pos[1]);
  const fed = [...pictureSockets, ...boxes].map((socket) => socket.instance.topLevelNode);
  const [first] = fed.sort((a, b) => a.pos[0] - b.pos[0]);
  placeInNewColumn(cut, first.pos[0], Math.min(first.pos[1], editor.pos[1]));
}

/** The last goes first, since some nodes close the gap that an unwired input leaves. */
function takeOutReferences(unwanted) {
  if (!unwanted.length) return;
  for (const { instance, input } of unwanted.flat().filter(Boolean).reverse()) {
    instance.node.disconnectInput(instance.node.inputs.indexOf(input));
  }
  const detail = translated(
    "The other reference pictures were taken out, since they would spoil the edit.",
  );
  app.extensionManager.toast.add({ severity: "info", summary: "Evenhand", detail, life: 8000 });
}

/** Small stock nodes that fit the crops to the editor. They stand collapsed under Cut People. */
class Helpers {
  #count = 0;

  constructor(cut) {
    this.cut = cut;
    this.crops = [cut, "crops"];
    this.masks = [cut, "masks"];
  }

  add(type, title, from) {
    const node = addNode(type, title);
    const { pos, size } = this.cut;
    node.pos = [pos[0], pos[1] + size[1] + ++this.#count * HELPER_HEIGHT];
    wire(from, node, node.inputs[0].name);
    node.collapse();
    return node;
  }

  /** The crops and masks with borders that make them square, which Paste People takes off again. */
  squares(withMasks) {
    const crops = this.#padded(this.crops, "Square crop");
    if (!withMasks) return { crops };
    const asPicture = [this.add("MaskToImage", "Mask as a picture", this.masks), 0];
    const padded = this.#padded(asPicture, "Square picture of the mask");
    return { crops, masks: [this.add("ImageToMask", "Square mask", padded), 0] };
  }

  #padded(from, title) {
    const node = this.add("ResizeAndPadImage", title, from);
    const side = widgetNamed(this.cut, "size").value;
    const values = { target_width: side, target_height: side, padding_color: "black" };
    for (const [name, value] of Object.entries(values)) widgetNamed(node, name).value = value;
    return [node, 0];
  }
}
