"use strict";

// Runs before the first paint, so that neither the wrong look nor the no-script view flash by.
document.documentElement.classList.add("scripted");
{
  const { dataset } = document.documentElement;
  const recall = () => {
    try {
      for (const name of ["theme", "contrast", "motion", "text"]) {
        const choice = JSON.parse(localStorage.getItem(`agentsite:${name}`) ?? "null");
        if (choice) dataset[name] = choice;
      }
    } catch {
      // Storage is refused or damaged: follow the system.
    }
  };
  // A packed site has this script inline. If a page on disk opens its storage that early, Chromium
  // now and then gives it one that is never saved.
  if ("packed" in dataset) requestAnimationFrame(recall);
  else recall();
}
