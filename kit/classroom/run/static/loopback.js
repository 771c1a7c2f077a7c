// The page that lends a browser to `kit grade` or `kit tournament`. See loopback.py.

import { Box } from "./box.js";

const socket = new WebSocket(`ws://${location.host}/box?token=${location.hash.slice(1)}`);
const here = new URL(location.origin);
const box = new Box(here, here, (message) => socket.send(message));

// A token works once. The first message is the next one, with which a reload can go on.
socket.onmessage = ({ data: token }) => {
  history.replaceState(null, "", `#${token}`);
  socket.onmessage = ({ data }) => box.obey(data);
};
socket.onclose = () => {
  box.obey('{"close": true}');
  document.body.classList.add("over");
  window.close();
};
