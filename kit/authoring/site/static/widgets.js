// Shows widgets with no JupyterLab, whose start would be most of the wait for a game.
// The front ends are the ones that ipywidgets, ipycanvas and anywidget make for the classic Notebook.

const BASE = "@jupyter-widgets/base";
const nothing = () => {};

/** Run a script that calls AMD's `define`, and return its module. */
function load(name, modules = {}) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL(`widgets/${name}.js`, import.meta.url).href;
    script.type = "module"; // or its names would be global
    script.onerror = reject;
    const define = (needs, make) => resolve(make(...needs.map((need) => modules[need])));
    Object.assign(window, { define });
    document.head.append(script);
  });
}

async function loadFrontEnds() {
  // ipywidgets adds its style sheets only as it joins a classic Notebook, so here is just enough of one.
  const notebook = { container: { on: nothing }, keyboard_manager: { actions: { register: nothing } } };
  const Jupyter = { version: "6.5.0", notebook };
  const outputs = { OutputArea: { prototype: { register_mime_type: nothing } } };
  const requirejs = (_names, use) => use(Jupyter, { on: nothing }, outputs);
  Object.assign(window, { Jupyter, requirejs: Object.assign(requirejs, { config: nothing }) });
  const widgets = await load("ipywidgets", { module: { uri: import.meta.url } });
  await widgets.load_ipython_extension();
  return {
    [BASE]: widgets,
    "@jupyter-widgets/controls": widgets,
    ipycanvas: await load("ipycanvas", { [BASE]: widgets }),
    anywidget: await load("anywidget", { [BASE]: widgets }),
  };
}

/** The part of ipywidgets' manager that models and views call. */
export class Widgets {
  models = new Map(); // by their comm's id
  listeners = new Map(); // the same
  receipts = new Map();
  sent = 0;

  /** @param {(message: object) => void} post Carries a message to Python. */
  constructor(post) {
    this.post = post;
    this.queue = loadFrontEnds().then((modules) => {
      this.modules = modules;
    });
  }

  /** Python's messages are handled in order, though making a model takes a while. */
  hear({ kind, content, buffers = [] }) {
    const views = buffers.map((bytes) => new DataView(bytes.buffer));
    this.queue = this.queue.then(() => this.handle(kind, content, views)).catch(console.error);
  }

  async handle(kind, content, buffers) {
    const listener = this.listeners.get(content.comm_id)?.[kind];
    if (kind === "comm_open") await this.open(content, buffers);
    else if (kind === "show") await this.show(content.comm_id);
    else if (kind === "receipt") this.receipts.get(content)?.();
    else await listener?.({ content, buffers, parent_header: {} });
    if (kind === "comm_close") for (const kept of [this.models, this.listeners]) kept.delete(content.comm_id);
  }

  async open({ comm_id, data: { state, buffer_paths } }, buffers) {
    this.modules[BASE].put_buffers(state, buffer_paths, buffers);
    const Model = this.modules[state._model_module][state._model_name];
    const options = { widget_manager: this, model_id: comm_id, comm: this.comm(comm_id) };
    this.models.set(comm_id, new Model(await Model._deserialize_state(state, this), options));
  }

  comm(comm_id) {
    const listeners = {};
    this.listeners.set(comm_id, listeners);
    return {
      comm_id,
      on_msg: (listener) => (listeners.comm_msg = listener),
      on_close: (listener) => (listeners.comm_close = listener),
      close: nothing,
      send: (data, callbacks) => {
        const receipt = this.receiptFor(callbacks?.iopub?.status);
        this.post({ kind: "comm_msg", content: { comm_id, data }, receipt });
        return String(receipt);
      },
    };
  }

  /** A model holds its next change back until it hears that Python has dealt with the last. */
  receiptFor(tellStatus) {
    if (!tellStatus) return undefined;
    const receipt = ++this.sent;
    this.receipts.set(receipt, () => {
      this.receipts.delete(receipt);
      tellStatus({ content: { execution_state: "idle" } });
    });
    return receipt;
  }

  async show(id) {
    const { luminoWidget } = await this.create_view(this.models.get(id));
    luminoWidget.constructor.attach(luminoWidget, document.querySelector("main"));
  }

  async create_view(model, options = {}) {
    const View = this.modules[model.get("_view_module")][model.get("_view_name")];
    const view = new View({ model, options });
    view.listenTo(model, "destroy", view.remove);
    await view.render();
    model.views[view.cid] = Promise.resolve(view);
    view.once("remove", () => delete model.views?.[view.cid]);
    return view;
  }

  get_model = async (id) => this.models.get(id);
  has_model = (id) => this.models.has(id);
  callbacks = () => ({});

  /** A description is plain text. */
  inline_sanitize(text) {
    return Object.assign(document.createElement("span"), { textContent: text }).innerHTML;
  }
}
