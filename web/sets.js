// What the server says of each set. A set changes on disk too, so it is asked again while it is shown.
import { api } from "../../scripts/api.js";
import { MIX_PROMPT_TEXT } from "./nodes.js";
import { resultOf } from "./results.js";

const ROUTE = "/evenhand/set";
const FRESH_MILLISECONDS = 1000;

// For each set's name: its `board` as nodes/keep_board.py gives it, and when it may next be asked for.
const known = new Map();

const routeFor = (name, path = "", more = {}) =>
  `${ROUTE}${path}?${new URLSearchParams({ name, ...more })}`;

export const thumbnailAddress = (name, id) => api.apiURL(routeFor(name, `/${id}/thumbnail`));

export const pictureAddress = ({ filename, subfolder }) =>
  api.apiURL(`/view?${new URLSearchParams({ filename, subfolder, type: "output" })}`);

/** The Mix Prompt Text whose cast a Keep node takes, if any. */
export function mixNodeOf(graph, keep) {
  const source = graph.sourceOf(keep.socketNamed("cast"))?.instance;
  return source?.node.type === MIX_PROMPT_TEXT ? source : null;
}

/** Says whether a node's `set` is typed in or wired. */
export function namesASet(graph, instance) {
  const socket = instance.socketNamed("set");
  return Boolean(graph.sourceOf(socket) || socket.typedValue?.trim());
}

/** The name of the set that a Keep node fills, or "". A wired name is known after a run. */
export function setNameOf(graph, keep) {
  const sockets = [keep, mixNodeOf(graph, keep)].flatMap((each) => each?.socketNamed("set") ?? []);
  for (const socket of sockets) {
    const name = graph.sourceOf(socket) ? resultOf(keep.id)?.set : socket.typedValue?.trim();
    if (name) return name;
  }
  return "";
}

/** Returns the last that the server said of a set, and asks again if that is no longer fresh. */
export function boardOf(name) {
  if (!known.has(name)) known.set(name, { board: {}, askAt: 0 });
  const set = known.get(name);
  if (Date.now() >= set.askAt) askServer(name, set);
  return set.board;
}

async function askServer(name, set) {
  set.askAt = Infinity;
  try {
    const response = await api.fetchApi(routeFor(name, "", { since: set.board.stamp ?? "" }));
    const board = await response.json();
    if (!board.is_unchanged) set.board = board;
  } catch {
    // The server is away, so the set is shown as it last was.
  }
  set.askAt = Date.now() + FRESH_MILLISECONDS;
}

/** `action` is "accept" or "turn_down". Returns the server's refusal, if there is one. */
export async function overrule(name, id, action) {
  const response = await api.fetchApi(routeFor(name, `/${id}/${action}`), { method: "POST" });
  const board = await response.json();
  if (!board.error) known.get(name).board = board;
  return board.error;
}
