// The Chinese for the few texts that our scripts show. The nodes' own labels are in locales/.
import { app } from "../../scripts/app.js";

const CHINESE = {
  "Mix this prompt": "混合此提示词",
  "Replace with the mixed prompt": "替换为混合后的提示词",
  "Wire seeds and names": "连接种子和文件名",
  "Recast with this": "用它重选角色",
  "The other reference pictures were taken out, since they would spoil the edit.":
    "其他参考图已断开，否则会干扰编辑。",
  "Each queue makes {calls} for each person in the picture.":
    "每次运行，画面中的每个人都会产生 {calls}。",
  "1 paid API call": "1 次付费 API 调用",
  "{number} paid API calls": "{number} 次付费 API 调用",
  "more settings": "更多设置",
  "fewer settings": "收起设置",
  "start from": "从预设开始",
  "run after a queue": "每次排队后的 run",
  "Keep a set": "保留为图集",
  "Fill the set": "填满图集",
  Stop: "停止",
  "Stop ({drawn} of at most {budget} made)": "停止（已生成 {drawn} 张，最多 {budget} 张）",
  "Stopping after this queue": "本次运行结束后停止",
  "Stopped. Press Fill the set to go on.": "已停止。按“填满图集”继续。",
  "The set is full, after {drawn} pictures.": "图集已满，共生成 {drawn} 张。",
  "The budget of {budget} pictures is spent. Still missing:": "{budget} 张的预算已用完。仍然缺少：",
  "The last queue did not finish, so the filling has stopped.": "上次运行没有完成，填充已停止。",
  "The server could not be reached. Press Fill the set to go on.":
    "无法连接服务器。按“填满图集”继续。",
  "The workflow repeats its pictures. Let its seed change.": "工作流在重复相同的图。请让种子变化。",
  "Name a `set` to save the pictures and fill it up.": "填写图集名称，即可保存图像并将其填满。",
  "Turned down": "未采用",
  "Turn down": "不采用",
  Accept: "采用",
  "Open report": "打开报告",
  "Notes appear here after a run.": "运行后，说明会显示在这里。",
  "The finding appears here after a run.": "运行后，结论会显示在这里。",
};

/** Returns the text in the editor's language, if we have it. `values` fill its {fields}. */
export function translated(text, values = {}) {
  const isChinese = app.extensionManager?.setting?.get("Comfy.Locale") === "zh";
  const chosen = (isChinese && CHINESE[text]) || text;
  return chosen.replace(/\{(\w+)\}/g, (field, name) => values[name] ?? field);
}
