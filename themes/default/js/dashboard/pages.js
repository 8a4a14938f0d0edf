/* global DashActivity, DashAgents, DashConcurrency, DashCost, DashDigest, DashHealth, DashPage, DashProblems, DashSummary, DashTools, DashTrends, Page */
"use strict";

// The views of each analytics page. The first is shown unless the URL names another.
Page.register("dashboard/overview", (root, signal) => {
  const views = [DashSummary, DashActivity, DashTools, DashAgents, DashConcurrency];
  return DashPage.mount(root, signal, { views: views.map(({ view }) => view()) });
});

Page.register("dashboard/cost", (root, signal) =>
  DashPage.mount(root, signal, { views: [DashCost.view()] }),
);

Page.register("dashboard/health", (root, signal) =>
  DashPage.mount(root, signal, { views: [DashHealth.view(), DashProblems.view()] }),
);

Page.register("dashboard/trends", (root, signal) =>
  DashPage.mount(root, signal, {
    views: [DashTrends.view()],
    period: DashTrends.period,
  }),
);

Page.register("dashboard/digests", (root, signal) =>
  DashPage.mount(root, signal, {
    views: [DashDigest.view()],
    period: DashDigest.period,
    short: true,
  }),
);
