"use strict";

// Runs before the first paint, so that neither the wrong colours nor the no-script view flash by.
document.documentElement.classList.add("scripted");
try {
  const theme = JSON.parse(localStorage.getItem("agentsite:theme") ?? "null");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Storage is refused or damaged: follow the system.
}
