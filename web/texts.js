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
  "Open report": "打开报告",
  "Notes appear here after a run.": "运行后，说明会显示在这里。",
  "The finding appears here after a run.": "运行后，结论会显示在这里。",
};

/** Returns the text in the editor's language, if we have it. */
export function translated(text) {
  const isChinese = app.extensionManager?.setting?.get("Comfy.Locale") === "zh";
  return (isChinese && CHINESE[text]) || text;
}
