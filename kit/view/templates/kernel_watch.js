// Jupyter marks its widgets as disconnected when their kernel restarts, but not when it is shut down or dies.
export default {
  initialize({ model }) {
    const manager = model.widget_manager;
    manager.kernel?.disposed?.connect(() => manager.disconnect());
    manager.kernel?.statusChanged?.connect((_sender, status) => {
      if (status === "dead" || status === "autorestarting") manager.disconnect();
    });
  },
};
