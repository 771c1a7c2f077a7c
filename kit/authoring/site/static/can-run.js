// A plain old script, so that it also runs where the others can't, and says at once what is wrong.
window.kitCannot = function (words) {
  var box = document.getElementById("kit-cannot");
  box.querySelector("p").textContent = words;
  box.hidden = false;
};

(function () {
  var texts = JSON.parse(document.getElementById("kit-site").textContent).texts;
  if (location.protocol === "file:") kitCannot(texts.fromFile);
  else if (!window.isSecureContext && location.protocol === "http:") kitCannot(texts.insecure);
  else if (!window.isSecureContext) kitCannot(texts.cannotKeep);
  else if (!window.WebAssembly || !window.Response || !Response.json) kitCannot(texts.tooOld);
  else if (!CSS.supports("selector(:has(a))")) kitCannot(texts.tooOld);

  // Until JupyterLab is up, a script that does not load or can't be read would leave an empty page.
  function onError(event) {
    if (window.jupyterapp || !document.getElementById("kit-cannot").hidden) return;
    if (event.target instanceof HTMLScriptElement)
      kitCannot(texts.blocked.replace("{file}", event.target.src));
    else if (event.error instanceof SyntaxError && !/JSON/.test(event.message)) kitCannot(texts.tooOld);
  }
  addEventListener("error", onError, true);
})();
