"use strict";

// Runs before the first paint, so that neither the wrong look nor the no-script view flash by.
document.documentElement.classList.add("scripted");
try {
  for (const name of ["theme", "contrast", "motion", "text"]) {
    const choice = JSON.parse(localStorage.getItem(`agentsite:${name}`) ?? "null");
    if (choice) document.documentElement.dataset[name] = choice;
  }
} catch {
  // Storage is refused or damaged: follow the system.
}
