// What the page says, in Chinese and in English.

const WORDS = {
  tagline: ["畜禽疾病文本识别", "Livestock disease, found in Chinese text"],
  otherLanguage: ["English", "中文"],
  extractTab: ["识别", "Extract"],
  graphTab: ["知识图谱", "Graph"],
  matchTab: ["病例匹配", "Match a case"],
  key: ["访问密钥", "API key"],
  signIn: ["进入", "Continue"],
  busy: ["处理中…", "Working…"],
  paste: ["粘贴文本，或把文件（Excel、CSV、Word、PDF）拖到页面上", "Paste text, or drop a file (Excel, CSV, Word, PDF) on the page"],
  extract: ["识别", "Extract"],
  choose: ["选择文件", "Choose a file"],
  example: ["示例", "Example"],
  columns: ["文本列", "Text columns"],
  sheets: ["工作表", "Sheets"],
  readAgain: ["重新读取", "Read again"],
  download: ["下载 Excel", "Download xlsx"],
  summary: ["{0} 条记录，{1} 个实体", "Records: {0}. Entities: {1}."],
  negated: ["否定", "negated"],
  negatedMeans: ["未见、排除、禁用", "absent or ruled out"],
  hypothetical: ["待定", "hypothetical"],
  hypotheticalMeans: ["疑似、询问、预防", "suspected, asked or prevented"],
  entity: ["实体", "Entity"],
  label: ["类型", "Label"],
  concept: ["标准名", "Concept"],
  status: ["状态", "Status"],
  score: ["置信度", "Score"],
  row: ["第 {0} 行", "row {0}"],
  page: ["第 {0} 页", "page {0}"],
  more: ["显示更多", "Show more"],
  searchFor: ["疾病、症状或药物", "Disease, sign or medicine"],
  search: ["查找", "Search"],
  nothing: ["图谱中没有找到。", "The graph has nothing that fits."],
  aliases: ["又称：", "Also called: "],
  drawn: [
    "已画出 {0} / {1} 条关系。点名称查看它的关系，点圆圈查看原文依据。",
    "{0} of {1} edges are drawn. Choose a name for its neighbours, or a circle for the evidence.",
  ],
  evidence: ["依据：", "Evidence: "],
  close: ["关闭", "Close"],
  describe: ["描述动物种类和症状", "Describe the species and the signs, in Chinese"],
  match: ["匹配", "Match"],
  signs: ["症状：", "Signs: "],
  denied: ["未见：", "Absent: "],
  supporting: ["相符", "For"],
  against: ["不符", "Against"],
  fit: ["匹配分 {0}", "score {0}"],
  lookup: ["这是对所收资料的检索，不是诊断，请咨询兽医。", "This is a look-up in your sources, not a diagnosis."],
  caution: ["结果由模型自动识别，可能有误，不能代替诊断。", "A model made these results. They may be wrong, and are not a diagnosis."],
  oneFile: ["一次只能读取一个文件。", "Drop one file at a time."],
  unreachable: [
    "请求未能发出。请确认 vetner serve 仍在运行；文件如有改动，请重新选择。",
    "The request was not sent. Check that vetner serve is running and, if the file has changed, choose it again.",
  ],
  401: ["密钥不正确。", "That is not the key."],
  413: ["内容太大，请分批处理。", "This is too large."],
  422: ["无法处理。", "This could not be read."],
  429: ["服务器正忙，请稍后再试。", "Too many requests."],
  failed: ["出错了。", "Something went wrong."],
};

export const isEnglish = () => document.documentElement.lang === "en";

export const say = (key, ...values) =>
  (WORDS[key] ?? WORDS.failed)[Number(isEnglish())].replace(/\{(\d)\}/g, (_, index) => values[index].toLocaleString("en"));

/** Say everything in this language. Views hear of it through a `language` event. */
export function setLanguage(language) {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-say]")) element.textContent = say(element.dataset.say);
  document.dispatchEvent(new Event("language"));
}
