/* global t */
"use strict";

/** The words for what the catalogue stores as codes, in the order that lists show them. */
const Labels = (() => {
  /** @type {() => Record<string, string>} */
  const status = () => ({
    needs_you: t("Needs you"),
    running: t("Running"),
    unclean: t("Ended uncleanly"),
    unreadable: t("Unreadable"),
    idle: t("Idle"),
  });

  /** @type {() => Record<string, string>} */
  const outcome = () => ({
    completed: t("Completed"),
    interrupted: t("Interrupted"),
    abandoned: t("Abandoned"),
    errored: t("Errored"),
    unknown: t("Unknown outcome"),
  });

  /** @type {() => Record<string, string>} */
  const ending = () => ({
    finished: t("Finished its turn"),
    interrupted: t("Stopped by you"),
    errored: t("API error"),
    pending: t("In mid-turn"),
    unanswered: t("Unanswered"),
    cut_short: t("Cut short"),
    truncated: t("Log cut off"),
    empty: t("No conversation"),
  });

  /** @type {Record<string, Tone>} of statuses and outcomes that are out of the ordinary */
  const TONES = {
    needs_you: "blue",
    running: "green",
    unclean: "amber",
    unreadable: "red",
    interrupted: "amber",
    abandoned: "amber",
    errored: "red",
  };

  /** @param {string | null} letter */
  const grade = (letter) => (letter ? t("Grade {grade}", { grade: letter }) : t("Not graded"));

  /** @param {string | null} name */
  const project = (name) => name || t("Unknown project");

  return { TONES, status, outcome, ending, grade, project };
})();
