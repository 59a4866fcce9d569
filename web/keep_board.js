// Keep's board: the button that fills its set, a tile for each role, and the pictures that were turned down.
import { app } from "../../scripts/app.js";
import { fillOf, startFill } from "./fill_set.js";
import { KEEP, widgetNamed } from "./nodes.js";
import {
  boardOf,
  mixNodeOf,
  namesASet,
  overrule,
  pictureAddress,
  setNameOf,
  thumbnailAddress,
} from "./sets.js";
import { translated } from "./texts.js";
import "./widgets.js"; // scripts load in any order, and the board goes below the settings

const HEIGHT = 360;
const TILE_WIDTHS = { small: 64, large: 110 };
const MOST_LARGE_TILES = 16;
const STYLE = `
.evenhand-board { display: flex; flex-direction: column; gap: 6px; color: #ddd; font: 15px sans-serif; }
.evenhand-board > button { font-size: 18px; padding: 6px; cursor: pointer; }
.evenhand-board progress { width: 100%; flex: none; accent-color: #6fc7a1; }
.evenhand-board .body { flex: 1 1 0; min-height: 220px; overflow-y: auto; contain: size; }
.evenhand-board .status { white-space: pre-wrap; }
.evenhand-board .warns { color: #e8a33d; }
.evenhand-board h4 { margin: 10px 0 0; font-size: 15px; }
.evenhand-board .tiles { display: grid; gap: 4px; margin-top: 6px;
  grid-template-columns: repeat(auto-fill, minmax(var(--tile-width), 1fr)); }
.evenhand-board .tile { position: relative; font-size: 13px; overflow: hidden; }
.evenhand-board .tile img { display: block; width: 100%; aspect-ratio: 4 / 3; object-fit: contain;
  background: #0004; }
.evenhand-board .tile.open { aspect-ratio: 4 / 3; box-sizing: border-box; padding: 2px; color: #a9c7cd;
  border: 1px dashed #8ab4bd; font-size: calc(7px + var(--tile-width) / 18); }
.evenhand-board .tile.doubted::before { content: "?"; position: absolute; padding: 0 5px;
  background: #e8a33d; color: #000; font-weight: bold; }
.evenhand-board .tile button { position: absolute; top: 0; right: 0; padding: 1px 6px; cursor: pointer; }
.evenhand-board .tile.kept:not(:hover, :focus-within) button { opacity: 0; }`;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

class Board {
  #button = element("button");
  #headline = element("b", { className: "headline" });
  #bar = element("progress");
  #status = element("div");
  #pictures = element("div");
  #shown = null;
  #tiles = new Map(); // so that a picture is not loaded again each time that the set changes

  element = element(
    "div",
    { className: "evenhand-board" },
    this.#button,
    this.#headline,
    this.#bar,
    element("div", { className: "body" }, this.#status, this.#pictures),
  );

  update(graph, keep) {
    const name = setNameOf(graph, keep);
    const board = name ? boardOf(name) : {};
    const fill = fillOf(keep);
    this.#button.disabled = fill?.isRunning ? fill.isStopping : !name || Boolean(board.error);
    this.#button.onclick = () => (fill?.isRunning ? fill.stop() : startFill(keep, name));
    setText(this.#button, buttonText(fill));
    setText(this.#headline, board.size ? `${name}. ${board.headline}` : name);
    this.#bar.max = board.size ?? 1;
    this.#bar.value = board.size ? board.size - board.missing : 0;

    const { text, warns } = statusOf(name, board, fill?.ending);
    setText(this.#status, text);
    this.#status.className = warns ? "status warns" : "status";
    if (this.#shown !== board) this.#showPictures(name, board);
    this.#shown = board;
  }

  #showPictures(name, { kept = [], open = [], turned_down: turnedDown = [] }) {
    const earlier = this.#tiles;
    this.#tiles = new Map();
    const tileOf = (picture, isKept) => {
      const key = JSON.stringify(picture);
      this.#tiles.set(key, earlier.get(key) ?? pictureTile(name, picture, isKept));
      return this.#tiles.get(key);
    };
    const openTiles = open.map((role) =>
      element("div", { className: "tile open", title: role }, role),
    );
    const tiles = [...kept.map((picture) => tileOf(picture, true)), ...openTiles];
    const parts = [tileGrid(tiles, tiles.length > MOST_LARGE_TILES ? "small" : "large")];
    if (turnedDown.length) {
      const newestFirst = turnedDown.map((picture) => tileOf(picture, false)).reverse();
      parts.push(element("h4", {}, translated("Turned down")));
      parts.push(tileGrid(newestFirst, "large"));
    }
    this.#pictures.replaceChildren(...parts);
  }
}

/** The board is updated several times a second, which must not undo the user's selection of a text. */
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

function buttonText(fill) {
  if (!fill?.isRunning) return translated("Fill the set");
  if (fill.isStopping) return translated("Stopping after this queue");
  return translated(fill.budget ? "Stop ({drawn} of at most {budget} made)" : "Stop", fill);
}

function statusOf(name, board, ending) {
  if (!name) return { text: translated("Name a `set` to save the pictures and fill it up.") };
  if (board.error) return { text: `Error: ${board.error}`, warns: true };
  // The user may have accepted or deleted a picture since the fill ended.
  const isCurrent = ending && Boolean(ending.isFull) === !board.missing;
  const lines = [
    isCurrent && ending.text,
    isCurrent && ending.listsMissing ? board.left : board.warnings,
  ];
  const warns = Boolean(board.warnings || (isCurrent && ending.warns));
  return { text: lines.filter(Boolean).join("\n"), warns };
}

function tileGrid(tiles, size) {
  const grid = element("div", { className: "tiles" }, ...tiles);
  grid.style.setProperty("--tile-width", `${TILE_WIDTHS[size]}px`);
  return grid;
}

function pictureTile(name, picture, isKept) {
  const source = thumbnailAddress(name, picture.id);
  const image = element("img", { src: source, alt: picture.role, loading: "lazy" });
  const link = element("a", { href: pictureAddress(picture), target: "_blank" }, image);
  const label = translated(isKept ? "Turn down" : "Accept");
  const button = element("button", { title: label, ariaLabel: label }, isKept ? "×" : label);
  button.onclick = async () => {
    const detail = await overrule(name, picture.id, isKept ? "turn_down" : "accept");
    if (detail) app.extensionManager.toast.add({ severity: "warn", summary: "Evenhand", detail });
  };
  const remark = isKept ? picture.doubt : picture.cause;
  const title = [picture.role, remark].filter(Boolean).join(": ");
  const className = isKept ? `tile kept ${picture.doubt ? "doubted" : ""}` : "tile turned-down";
  return element("div", { className, title }, link, button, isKept ? "" : title);
}

/** Hides the settings that a wired cast, or the node that gives it, has taken over. */
function hideUnused(graph, keep) {
  const mixNode = mixNodeOf(graph, keep);
  const isNamedThere = Boolean(mixNode) && namesASet(graph, mixNode);
  const isUnused = {
    mix: Boolean(graph.sourceOf(keep.socketNamed("cast"))),
    count: isNamedThere,
    set: isNamedThere && !namesASet(graph, keep),
  };
  for (const name in isUnused) {
    const widget = widgetNamed(keep.node, name);
    const hidden = isUnused[name] && !keep.socketNamed(name)?.link;
    if (Boolean(widget.hidden) === hidden) continue;
    widget.hidden = widget.options.hidden = hidden; // Nodes 2.0 goes by the option
    keep.node.setDirtyCanvas(true, true);
  }
}

app.registerExtension({
  name: "evenhand.keepBoard",
  setup() {
    document.head.append(element("style", {}, STYLE));
  },
  nodeCreated(node) {
    if (node.comfyClass !== KEEP) return;
    const board = new Board();
    const options = { serialize: false, getMinHeight: () => HEIGHT };
    node.addDOMWidget("board", "evenhand-board", board.element, options).serialize = false;
    // notes.js calls this whenever it looks at the graph.
    node.showSet = (graph, instance) => {
      board.update(graph, instance);
      hideUnused(graph, instance);
    };
  },
});
