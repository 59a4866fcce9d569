// ComfyUI lists a pack's templates in the disk's order. Ours are numbered: the artist's come first.
import { api } from "../../scripts/api.js";

const listTemplates = api.getWorkflowTemplates.bind(api);
api.getWorkflowTemplates = async () => {
  const packs = await listTemplates();
  Object.values(packs).find((names) => names.includes("03_recast_a_group"))?.sort();
  return packs;
};
