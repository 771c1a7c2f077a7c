// The games page under Voilà. On Binder a server has one learner, and Python sees their lessons already.
import { GamesPage } from "./games.js";

export default {
  async render({ model, el }) {
    el.innerHTML = model.get("html");
    const place = { send: (request) => model.send(request), player: () => "", signIn: async () => {} };
    const page = new GamesPage(el.firstElementChild, place);
    model.on("msg:custom", (message) => page.hear(message));
    const { kernel } = model.widget_manager;
    kernel?.statusChanged.connect((_kernel, status) => /dead|restarting/.test(status) && page.stop());
    kernel?.connectionStatusChanged.connect((_kernel, status) => status === "disconnected" && page.stop());
  },
};
