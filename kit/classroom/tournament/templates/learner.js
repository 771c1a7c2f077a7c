// Opens the lost round at the moment when it turned, with the better action marked.
/** @type {LostRound | null} */
const lostRound = JSON.parse(document.getElementById("data").textContent);
if (lostRound) {
  const { names, turn, better } = lostRound;
  const replay = new Replay(document.getElementById("replay"), (stage) => {
    if (stage.played !== turn || !better) return;
    for (const tile of actionOf(better).tiles) stage.tiles[tile].classList.add("better");
  });
  replay.load(lostRound, () => names, turn);
  document.getElementById("to-turn").onclick = () => replay.go(turn);
}
