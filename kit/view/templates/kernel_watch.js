// Jupyter marks its widgets as disconnected when their kernel restarts, but not when it is shut down or dies.
export default {
  initialize({ model }) {
    const manager = model.widget_manager, kernel = manager.kernel, sleep = () => manager.disconnect();
    kernel?.disposed?.connect(sleep);
    kernel?.statusChanged?.connect((sender, status) => ["dead", "autorestarting"].includes(status) && sleep());
  },
};
