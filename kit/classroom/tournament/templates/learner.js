// Opens the lost round at the moment when it turned, with the better action marked.
if (data) {
  const replay = new Replay(document.getElementById("replay"), (stage) => {
    if (stage.played !== data.turn || !data.better) return;
    for (const tile of actionOf(data.better).tiles) stage.tiles[tile].classList.add("better");
  });
  replay.load(data, () => data.names, data.turn);
  document.getElementById("to-turn").onclick = () => replay.go(data.turn);
}
