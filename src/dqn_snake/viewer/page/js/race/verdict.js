// Who has won. The higher score does; if both fill the board, the quicker snake.

/** A text key and its scores, or null while it is open. Both are tapes, shown up to `move`. */
export function verdict(ownTape, rivalTape, move) {
  const [own, rival] = [ownTape.after(move), rivalTape.after(move)];
  if (!own.outcome) return null;
  const scores = { own: own.score, rival: rival.score };
  const rivalThen = rivalTape.after(own.move).score;
  if (rivalThen > own.score) return { key: "youLose", own: own.score, rival: rivalThen };
  if (rival.score > own.score) return { key: "overtaken", ...scores };
  if (own.outcome === "won" && rivalThen < own.score) return { key: "youWinSooner", ...scores };
  if (own.outcome === "won" && rival.move < own.move) return { key: "youLoseSooner", ...scores };
  if (!rival.outcome) return null;
  return { key: own.score > rival.score ? "youWin" : "draw", ...scores };
}
