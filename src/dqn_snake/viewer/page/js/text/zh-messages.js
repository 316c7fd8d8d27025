// The server's messages in Chinese, by pattern. The first that fits is used, and one that no pattern
// fits is shown in English. A test provokes the real ones, in case their wording changes.
export default [
  [/^each side of a board must be (\d+) to (\d+), not (\S+)/, "棋盘的每条边必须在 {1} 到 {2} 之间，不能是 {3}。"],
  [/^a board is written/, "棋盘的宽和高都必须是正整数，例如 16×16。"],
  [/^seed must be a whole number from (\S+) to (\S+), not (.*)/, "种子必须是 {1} 到 {2} 之间的整数，不能是 {3}。"],
  [/^start_length on (\S+) must/, "蛇的初始长度不适合 {1} 的棋盘。"],
  [/^hunger_limit must/, "饥饿上限超出了允许的范围。"],
  [/^there is no built-in agent (.*)/, "没有名为 {1} 的内置智能体。"],
  [/^there is no built-in level (.*)/, "没有名为 {1} 的内置关卡。"],

  [/^(.*) cannot play (\d+x\d+):.* both sides must be even/, "{1} 不能玩 {2}：它把棋盘分成 2×2 的区块，所以宽和高都必须是偶数。"],
  [/^(.*) cannot play a level/, "{1} 不能玩有墙的棋盘：它的固定路线要经过每一格，墙会挡住路线。greedy 可以玩所有关卡。"],
  [/^(.*) cannot play with wrap/, "{1} 不能玩边界相通的棋盘：它的固定路线从不穿过边界。greedy 可以。"],
  [/^(.*) sees the whole board, so it plays (\S+) only/, "{1} 的输入是整个棋盘，所以只能玩 {2}。"],
  [/^(.*) has no network/, "{1} 没有神经网络。"],
  [/^(.*) has no snapshot after (\S+) moves/, "{1} 没有训练 {2} 步时的快照。"],
  [/^(.*?) (?:is (?:truncated or )?damaged|has damaged|is at odds)/, "{1} 已损坏，无法读取。"],
  [/^(.*?) is not a DQN-Snake/, "{1} 不是 DQN-Snake 的模型文件。"],

  [/^Level (.*) cannot be filled.* has (\d+) more/, "关卡 {1} 无法填满，只比得分：蛇总是交替经过黑白相间的格子，而其中一种颜色的空格多出 {2} 个。"],
  [/row (\d+), column (\d+): walls cut this cell off/, "第 {1} 行第 {2} 列的格子被墙隔开，与起点不连通。请打通一条路，或把它也砌成墙。"],
  [/row (\d+), column (\d+): a wall blocks the start/, "第 {1} 行第 {2} 列的墙挡住了起点。"],
  [/row (\d+), column (\d+): the start runs off/, "第 {1} 行第 {2} 列的起点超出了棋盘。"],
  [/^a level needs (\d+) free cells in a row/, "关卡中必须有一行连续的 {1} 个空格，供蛇出发。"],
  [/leaves no free cell for the food/, "关卡中没有可放食物的空格。"],
  [/has a wall off its (\S+) board/, "有墙位于 {1} 的棋盘之外。"],

  [/^game (\S+) breaks the rules at move (\d+): (.*)/, "编号为 {1} 的记录在第 {2} 步不符合规则：[3]"],
  [/^its next food is missing/, "下一个食物缺失，或不在空格上。"],
  [/^its moves go on after the end/, "对局结束后还有多余的步。"],
  [/^its moves do not end as \w+ with score (\S+)/, "按这些步走完，得不到记录中的结局和 {1} 分。"],

  [/^(.*): the policy (.*) must return a list of actions, not (.*)/, "{1}：策略 {2} 必须返回动作的列表，而不是 {3}。"],
  [/^(.*): the policy (.*) must return one action for each/, "{1}：策略 {2} 必须为每个局面返回一个动作。"],
  [/^(.*): the policy (.*) must return actions .*, not (.*)/, "{1}：策略 {2} 必须返回 0（上）、1（下）、2（左）或 3（右），而不是 {3}。"],
  [/^(.*): the policy (.*) raised (.*)/s, "{1}：策略 {2} 抛出了异常 {3}"],
  [/^(.*): (\w+) raised (.*)/s, "{1}：{2} 抛出了异常 {3}"],
  [/^(.*): observe returned (\d+) inputs a game, but (\d+)/, "{1}：observe 返回了 {2} 个输入，之前却是 {3} 个。如果输入个数随棋盘变化，请只用一种棋盘。"],
  [/^(.*): (\w+) returned NaN or an infinity/, "{1}：{2} 返回了 NaN 或无穷大。"],
];
