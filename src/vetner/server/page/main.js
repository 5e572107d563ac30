import { ask, server } from "./api.js";
import { $, onSubmit, showTab } from "./dom.js";
import "./extract.js";
import "./graph.js";
import { isEnglish, setLanguage } from "./words.js";

async function start() {
  const info = await ask("info", "info");
  if (!info) return;
  Object.assign(server, info);
  $("key-form").hidden = true;
  $("tabs").hidden = !info.graph;
  document.querySelector("main").hidden = false;
}

$("language").onclick = () => {
  setLanguage(isEnglish() ? "zh-CN" : "en");
  history.replaceState(null, "", isEnglish() ? "#en" : location.pathname);
};
for (const button of $("tabs").children) button.onclick = () => showTab(button.dataset.tab);
onSubmit("key-form", start);
setLanguage(location.hash === "#en" ? "en" : "zh-CN");
start();
