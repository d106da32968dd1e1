// Every word on the page, in English and Chinese.
const WORDS = {
  overview: ["Overview", "概览"], memories: ["Memories", "记忆"], audit: ["Audit", "审计"],
  injections: ["Injections", "注入记录"], preview: ["Preview", "试一试"],
  project: ["Project", "项目"], otherLanguage: ["中文", "English"], theme: ["Switch between light and dark", "切换浅色与深色"],
  asAgent: ["An agent started this console, so it cannot approve proposals or change redlines.", "此控制台由智能体启动，不能批准提议或更改红线。"],
  paused: ["Injection is paused here.", "此处的注入已暂停。"], loading: ["Loading…", "加载中…"],
  unreachable: ["The console has stopped. Start it again for a new link.", "控制台已停止。请重新启动以获取新链接。"],

  redline: ["redline", "红线"], decision: ["decision", "决定"], lesson: ["lesson", "教训"], fact: ["fact", "事实"], preference: ["preference", "偏好"],
  active: ["active", "生效"], proposed: ["proposed", "待批"], retired: ["retired", "已退役"], expired: ["expired", "已过期"],
  user: ["from the user", "来自用户"], ai: ["inferred by AI", "AI 推断"], doc: ["from a document", "来自文档"], team: ["from a colleague", "来自同事"],
  workspace: ["workspace", "工作区"], personal: ["personal", "个人"],

  redlineCount: ["Redlines", "红线"], memoryCount: ["Active memories", "生效的记忆"], waiting: ["Waiting for you", "等待你批准"],
  bytesEach: ["Bytes per prompt", "每次注入字节"], latency: ["Time per prompt", "每次耗时"],
  chart: ["Injections in the last 30 days", "最近 30 天的注入"], prompts: ["prompts", "提问"], withRecall: ["with a memory recalled", "召回了记忆"],
  byKind: ["Entries by kind", "按类型统计"], mostRecalled: ["Most recalled", "最常被召回"], noRecall: ["Nothing has been recalled yet.", "还没有召回过记忆。"],

  search: ["Search", "搜索"], kind: ["Kind", "类型"], status: ["Status", "状态"], source: ["Source", "来源"], tag: ["Tag", "标签"],
  since: ["From", "起始日期"], until: ["To", "截止日期"], any: ["any", "全部"], more: ["Show more", "显示更多"], nothing: ["Nothing here.", "没有内容。"],
  add: ["New memory", "新建记忆"], text: ["Text", "内容"], tags: ["Tags, with commas between", "标签（用逗号分隔）"], expires: ["Expires", "到期日"],
  reason: ["Reason (optional)", "原因（可选）"], note: ["What happened (optional)", "发生了什么（可选）"],
  save: ["Save", "保存"], cancel: ["Cancel", "取消"], close: ["Close", "关闭"], correct: ["Correct", "更正"], retire: ["Retire", "退役"],
  restore: ["Restore", "恢复"], approve: ["Approve", "批准"], reject: ["Reject", "拒绝"], helpful: ["It helped", "有帮助"], overruled: ["I overruled it", "我否定过它"],
  history: ["History", "历史版本"], evidence: ["Evidence", "出处"], feedback: ["Feedback", "反馈"],
  done: ["{id} is {status}.", "{id}：{status}。"], similar: ["It may repeat or contradict {ids}.", "它可能与 {ids} 重复或矛盾。"],
  retires: ["Proposes to retire {id}", "提议退役 {id}"], supersedes: ["Would replace {id}", "将替换 {id}"],

  "section.redlines": ["Redline", "红线"], "section.proposals": ["Waiting proposal", "待批提议"],
  "section.pairs": ["These may contradict or repeat each other", "这两条可能矛盾或重复"], "section.overruled": ["You overruled this", "你曾否定过这一条"],
  "section.disputed": ["Decided one way here, and another way elsewhere", "在不同机器上作了不同的决定"],
  "section.expired": ["Expired", "已过期"], "section.unused": ["Old, and never recalled", "陈旧且从未被召回"],
  questions: ["Does it still hold? Was anything it led to overruled this quarter?", "它仍然成立吗？本季度它导致的做法被否定过吗？"],
  facts: ["{age_days} days old · about {tokens} tokens · this quarter: overruled {overruled}, helpful {helpful}", "已存在 {age_days} 天 · 约 {tokens} token · 本季度：被否定 {overruled} 次，有帮助 {helpful} 次"],
  keep: ["Keep", "保留"], keepBoth: ["Keep both", "都保留"], reword: ["Reword", "改写"], merge: ["Merge", "合并"], skip: ["Skip", "跳过"],
  step: ["{at} of {total}", "第 {at} 项，共 {total} 项"], lastAudit: ["Last finished: {date}", "上次完成：{date}"], never: ["never", "从未"],
  savedAtOnce: ["Each answer is saved at once, so you can stop at any time.", "每个决定都会立即保存，可以随时停下。"],
  allSeen: ["That was everything.", "已全部看完。"], finish: ["Finish the audit", "完成审计"],
  finished: ["The audit is finished, and today's date is recorded.", "审计完成，已记录今天的日期。"], proposals: ["Proposals", "待批提议"],

  when: ["When", "时间"], host: ["Host", "宿主"], recalled: ["Recalled", "召回"], bytes: ["Bytes", "字节"], ms: ["ms", "毫秒"],
  noInjections: ["No prompt has reached this project yet.", "这个项目还没有收到过提问。"],
  prompt: ["A prompt, as you would type it to your agent", "像平时对智能体那样输入一句话"], run: ["Show what it gets", "看看会注入什么"],
  block: ["What the model would be given", "模型会收到的内容"], why: ["Why", "原因"], score: ["score", "得分"], relevance: ["relevance", "相关度"], matched: ["Matched", "匹配"],
  noCandidates: ["No entry shares a word with it.", "没有记忆与它有相同的词。"],
  selected: ["selected", "入选"], weak: ["too weak", "相关度不足"], outranked: ["outranked", "排名靠后"], "near copy": ["near copy", "近似重复"], "over budget": ["over budget", "超出预算"],
};

export const settings = {
  chinese: (localStorage.language ?? navigator.language).startsWith("zh"),
};

export function say(name, values = {}) {
  const wording = Object.hasOwn(WORDS, name) ? WORDS[name][Number(settings.chinese)] : name;
  return wording.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}
