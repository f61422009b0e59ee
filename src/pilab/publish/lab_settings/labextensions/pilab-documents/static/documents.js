// Keeps open documents and their files in step: what a learner typed is saved before they go
// elsewhere, and a file that a command replaced is shown anew. It also holds back a cell that is
// run while its kernel starts, which JupyterLab would drop without a word.
(() => {
  const EVERY_MS = 5000;
  const LEAVING = ["hub:logout", "hub:control-panel", "filemenu:logout", "filemenu:shutdown"];
  const RUNNING = /^(notebook:run-|runmenu:run)/;

  // After a failed save JupyterLab has told the learner, and asking again would only nag.
  const failed = new WeakSet();

  async function keepInStep(app, context, maySave) {
    const onDisk = await app.serviceManager.contents.get(context.path, { content: false });
    const known = context.contentsModel;
    const replaced = Date.parse(onDisk.last_modified) > Date.parse(known.last_modified);
    if (!context.model.dirty) {
      failed.delete(context);
      if (replaced) await context.revert();
    } else if (maySave && known.writable && !failed.has(context)) {
      // If the file has changed too, JupyterLab asks which of the two to keep.
      await context.save().catch(() => failed.add(context));
    }
  }

  function activate(app) {
    // JupyterLab colours a link like other code if its text is a file's name.
    const style = document.head.appendChild(document.createElement("style"));
    style.textContent = ".jp-RenderedHTMLCommon a[href] code { color: inherit; text-decoration: underline }";

    let lastRound = Promise.resolve();

    // Rounds take turns, so that one's save is not taken for a change by the next.
    function round(maySave) {
      lastRound = lastRound.then(() => {
        const wanted = [...app.shell.widgets("main")].filter(
          (widget) => widget.context?.isReady && (widget.isVisible || widget.context.model.dirty),
        );
        const contexts = [...new Set(wanted.map((widget) => widget.context))];
        return Promise.allSettled(contexts.map((each) => keepInStep(app, each, maySave(each))));
      });
      return lastRound;
    }

    const saveAll = () => round(() => true);
    app.shell.currentChanged.connect(saveAll);
    document.addEventListener("visibilitychange", saveAll);
    window.addEventListener("blur", saveAll);

    // A program is not saved while it is being typed, since `pilab watch` checks each save.
    async function saveNotebooks() {
      await round((context) => context.path.endsWith(".ipynb"));
      setTimeout(saveNotebooks, EVERY_MS);
    }
    saveNotebooks();

    // JupyterLab has no signal that can hold a command back, so the call itself is wrapped.
    const execute = app.commands.execute.bind(app.commands);
    app.commands.execute = (id, args) => {
      const notebook = app.shell.currentWidget;
      if (LEAVING.includes(id)) return saveAll().then(() => execute(id, args));
      if (RUNNING.test(id) && notebook?.sessionContext?.isReady === false) {
        const cell = notebook.content.activeCell;
        return notebook.sessionContext.ready.then(() => {
          // If the learner has moved on meanwhile, the command would run some other cell.
          const stayed = app.shell.currentWidget === notebook && notebook.content.activeCell === cell;
          return stayed ? execute(id, args) : undefined;
        });
      }
      return execute(id, args);
    };
  }

  // This is the form in which JupyterLab loads a built extension. It needs no build of its own.
  const plugin = { id: "pilab-documents:plugin", autoStart: true, activate };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["pilab-documents"] = {
    init: () => {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
